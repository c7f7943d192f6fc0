package io.millrace.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.FileHeader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LocalJournalTest {
    private static final Journal.Sizes SIZES = new Journal.Sizes(8 << 10, 2, 0);

    private final List<ByteBuffer> committed = new ArrayList<>();
    private Dice dice = new Dice(1);
    private FakeDisk disk = new FakeDisk(dice.fork());

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPowerCutCostsAtMostTheBatchBeingWritten(long seed) {
        reseed(seed);
        LocalJournal journal = recover(0);
        propose(journal, 10);
        List<ByteBuffer> confirmed = List.copyOf(committed);
        ByteBuffer last = ByteBuffer.wrap(dice.bytes(2_000));
        AtomicInteger changes = new AtomicInteger();
        disk.beforeEachChange(() -> {
            if (changes.incrementAndGet() == 2) {
                throw new IllegalStateException("power cut");
            }
        });
        assertThatThrownBy(() -> journal.propose(last)).hasMessage("power cut");
        disk.cutPower();

        recover(0);

        assertThat(committed).startsWith(confirmed.toArray(ByteBuffer[]::new));
        assertThat(committed.subList(confirmed.size(), committed.size())).isIn(List.of(), List.of(last));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damageToAnyBatchButTheLastIsNamed(long seed) {
        reseed(seed);
        propose(recover(0), 12);
        int index = dice.between(1, 11);
        damage(index);

        assertThatThrownBy(() -> recover(0))
                .isInstanceOf(DamageException.class)
                .hasMessageContainingAll("batch " + index + " ", "journal");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damageToTheLastBatchPassesForATornWrite(long seed) {
        reseed(seed);
        propose(recover(0), 12);
        List<ByteBuffer> earlier = List.copyOf(committed.subList(0, 11));
        damage(12);

        recover(0);

        assertThat(committed).isEqualTo(earlier);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aBatchWhoseSyncFailedIsMadeDurableBeforeAnotherFollowsIt(long seed) {
        reseed(seed);
        LocalJournal failing = recover(0);
        propose(failing, 1);
        disk.failSync(1);
        assertThatThrownBy(() -> propose(failing, 1)).isInstanceOf(UncheckedIOException.class);
        propose(recover(0), 1);
        List<ByteBuffer> confirmed = List.copyOf(committed);
        disk.cutPower();

        recover(0);

        assertThat(committed).isEqualTo(confirmed);
    }

    @Test
    void recycledFilesBringNoOldBatchesBack() {
        LocalJournal journal = recover(0);
        for (int round = 1; round <= 20; round++) {
            propose(journal, 5);
            journal.release(5L * round - 2, 0);
        }
        List<ByteBuffer> unsaved = List.copyOf(committed.subList(98, 100));
        disk.cutPower();

        recover(98);

        assertThat(committed).isEqualTo(unsaved);
    }

    @Test
    void aJournalThatEndsBeforeItsCheckpointIsRefused() {
        propose(recover(0), 3);

        assertThatThrownBy(() -> recover(5)).isInstanceOf(DamageException.class);
    }

    @Test
    void aFileOfANewerFormatIsRefused() {
        propose(recover(0), 1);
        disk.open("journal/00000001.journal").write(0, new FileHeader("MRJL", 2).encode(0));

        assertThatThrownBy(() -> recover(0)).hasMessageContainingAll("00000001.journal", "format version 2");
    }

    private void reseed(long seed) {
        dice = new Dice(seed);
        disk = new FakeDisk(dice.fork());
    }

    private LocalJournal recover(long checkpointIndex) {
        committed.clear();
        LocalJournal journal =
                new LocalJournal(new JournalFolder(disk, SIZES, Runnable::run, dice.generator()), 1, checkpointIndex);
        for (long index = checkpointIndex + 1; journal.read(index) != null; index++) {
            committed.add(journal.read(index));
        }
        return journal;
    }

    private void propose(LocalJournal journal, int batches) {
        for (int i = 0; i < batches; i++) {
            ByteBuffer batch = ByteBuffer.wrap(dice.bytes(dice.between(1, 1_500)));
            journal.propose(batch);
            committed.add(batch);
        }
    }

    private void damage(int index) {
        JournalTap tap = new JournalTap(disk);
        IntStream.range(0, index).forEach(i -> tap.next());
        JournalTap.Place place = tap.last();
        int end = dice.flip() ? (int) place.from() + BatchHeader.BYTES : (int) place.to();
        disk.damage(place.path(), dice.between((int) place.from(), end - 1), dice.between(1, 255));
    }
}
