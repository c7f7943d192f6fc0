package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.sim.Dice;
import io.millrace.sim.Messages;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.LocalDisk;
import io.millrace.store.table.RocksTableFolder;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ImportTest {
    private final Dice dice = new Dice(1);

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void replicasCopyEachOtherWhetherEmptyBehindOrAheadAndGoOn(long seed) {
        Dice dice = new Dice(seed);
        Script script = Script.random(dice, 700);
        List<Replica> replicas =
                Stream.generate(() -> new Replica(script, dice)).limit(3).toList();
        for (int round = 1; round <= 7; round++) {
            int chosen = dice.below(3);
            Replica source = replicas.get(chosen).runTo(dice.below(100 * round));
            Replica receiver = replicas.get((chosen + dice.between(1, 2)) % 3);

            receiver.copy(source);

            receiver.runTo(dice.below(100 * round)).verify();
            receiver.restart();
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damageOfAnyKindIsRepaired(long seed) {
        Dice dice = new Dice(seed);
        Script script = Script.random(dice, 400);
        Replica source = new Replica(script, dice).runTo(300);
        Replica receiver = new Replica(script, dice).runTo(dice.between(250, 350));
        for (String path : receiver.files()) {
            if (dice.oneIn(3)) {
                receiver.disk.damage(
                        path, dice.below((int) receiver.disk.open(path).size()), 0x10);
            } else if (dice.oneIn(5)) {
                receiver.disk.delete(path);
            }
        }
        dice.<Runnable>pick(receiver.tables::damage, receiver.tables::lose, () -> {})
                .run();

        receiver.copy(source);

        receiver.runTo(400).restart();
    }

    @Test
    void aPowerCutAtAnyStepLeavesACheckpointAndAnotherPeerFinishesTheJob() {
        Script script = Script.random(dice, 300);
        Replica first = new Replica(script, dice).runTo(250);
        Replica second = new Replica(script, dice).runTo(220);
        int cuts = 0;
        while (true) {
            Replica receiver = new Replica(script, new Dice(2)).runTo(60);
            receiver.cutPowerAtChange(cuts + 1);
            Throwable failure = catchThrowable(() -> receiver.copy(first));
            if (failure == null) {
                break;
            }
            assertThat(failure).isInstanceOf(Replica.PowerCut.class);
            cuts++;

            receiver.restart();
            receiver.copy(second);
            assertThat(receiver.files()).doesNotContain(Download.PATH);
            receiver.runTo(300).restart();
        }
        assertThat(cuts).isGreaterThan(30);
    }

    @Test
    void anExportOutlastsMergesAndThenLetsItsFilesGo() {
        Script script = Script.random(dice, 900);
        Replica source = new Replica(script, dice).runTo(300);
        List<String> exported = source.files();
        AtomicInteger index = new AtomicInteger(300);

        try (Export export = source.export()) {
            new Replica(script, dice).copy(export, request -> {
                source.runTo(Math.min(script.length(), index.addAndGet(20)));
                return export.answer(request);
            });
            assertThat(source.files()).containsAll(exported);
        }

        source.checkpoint();
        assertThat(exported).anyMatch(path -> !source.files().contains(path));
    }

    @Test
    void aStoreThatNeverCheckpointedCanBeCopied() {
        Script script = Script.random(dice, 100);
        Replica receiver = new Replica(script, dice).runTo(100);

        receiver.copy(new Replica(script, dice));

        assertThat(receiver.files()).isEmpty();
    }

    @Test
    void littleMoreThanWhatIsMissingIsFetched() {
        Script script = Script.backlog(dice, 1, 499, 2_000);
        Replica source = new Replica(script, dice).runTo(500);
        Replica receiver = new Replica(script, dice).runTo(400);

        assertThat(receiver.copy(source)).isBetween(200_000L, 300_000L);
        assertThat(receiver.copy(source)).isLessThan(10_000);
    }

    @Test
    void anInterruptedAttemptIsNotWasted() {
        Script script = Script.backlog(dice, 1, 499, 2_000);
        Replica receiver = new Replica(script, dice);
        receiver.cutPowerAtChange(300);
        assertThatThrownBy(() -> receiver.copy(new Replica(script, dice).runTo(500)))
                .isInstanceOf(Replica.PowerCut.class);
        long missing = 1_000_000 - receiver.fileBytes();

        assertThat(missing).isLessThan(600_000);
        assertThat(receiver.copy(new Replica(script, dice).runTo(500))).isLessThan(missing + 200_000);
    }

    @Test
    void aLargeBodyOfManyLogsTravelsAndIsStoredOnce() {
        Script script = Script.backlog(dice, 5, 40, 40_000);
        Replica source = new Replica(script, dice).runTo(45);
        Replica receiver = new Replica(script, dice).runTo(15);

        assertThat(receiver.copy(source)).isLessThan(1_700_000);

        assertThat(receiver.fileBytes()).isLessThan(2_100_000);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aDamagedSourceIsRefusedAndTheOldStateStays(long seed) {
        Dice dice = new Dice(seed);
        Script script = Script.backlog(dice, 2, 48, dice.pick(100, 20_000));
        Replica source = new Replica(script, dice).runTo(50);
        Replica receiver = new Replica(script, dice).runTo(2);
        String path = dice.among(source.files());
        source.disk.damage(path, dice.below((int) source.disk.open(path).size()), 0x10);

        assertThatThrownBy(() -> receiver.copy(source))
                .isInstanceOf(DamageException.class)
                .hasMessageContaining(path);

        receiver.restart();
        receiver.runTo(50).restart();
    }

    @Test
    void aFetchedFileDoesNotPassForALostOneOfTheOldTable() {
        Script script = Script.backlog(dice, 1, 1, 10);
        Replica receiver = new Replica(script, dice).runTo(2);
        Replica other = new Replica(Script.backlog(dice, 1, 1, 20), dice).runTo(2);
        String path = receiver.files().get(0);
        ByteBuffer bytes = ByteBuffer.allocate((int) other.fileBytes());
        other.disk.open(path).read(0, bytes);
        receiver.disk.create(path).write(0, bytes.flip());

        assertThatThrownBy(receiver::restart)
                .isInstanceOf(DamageException.class)
                .hasMessageContaining("another segment");
    }

    @Test
    void aStoreWritesOverNoFileThatItFinds() {
        Replica replica = new Replica(Script.backlog(dice, 1, 1, 10), dice);
        replica.disk.create(Segment.path(1));
        replica.restart();

        assertThat(replica.runTo(2).files()).containsExactly(Segment.path(1), Segment.path(2));
    }

    @Test
    void answersThatAreChangedCutOrFromAnotherCheckpointAreRefused() {
        Script script = Script.backlog(dice, 1, 20, 10);
        Replica source = new Replica(script, dice).runTo(10);
        try (Export older = source.export();
                Export newer = source.runTo(20).export()) {
            AtomicBoolean begun = new AtomicBoolean();
            List<UnaryOperator<byte[]>> wires = List.of(
                    request -> new byte[0],
                    request -> Arrays.copyOf(older.answer(request), 20),
                    request -> older.answer(new Request.Rows(new byte[] {1}).encode()),
                    request -> (begun.getAndSet(true) ? newer : older).answer(request));

            assertThat(wires)
                    .allSatisfy(wire -> assertThatThrownBy(() -> new Replica(script, dice).copy(older, wire))
                            .isInstanceOf(MalformedException.class));
        }
    }

    @Test
    void malformedRequestsAreRefused() {
        try (Export export =
                new Replica(Script.backlog(dice, 1, 1, 10), dice).runTo(2).export()) {
            List<byte[]> requests = List.of(
                    new byte[0],
                    new byte[] {2, 0, 0},
                    new byte[] {1, 9},
                    new byte[] {1, 0, 0, 0},
                    new Request.Directory(7).encode(),
                    new Request.Bytes(7, 0).encode(),
                    new Request.Bytes(1, -1).encode(),
                    new Request.Bytes(1, 1 << 20).encode());

            assertThat(requests)
                    .allSatisfy(request ->
                            assertThatThrownBy(() -> export.answer(request)).isInstanceOf(MalformedException.class));
        }
    }

    @Test
    void aCheckpointMovesBetweenRealFolders(@TempDir Path from, @TempDir Path to) {
        byte[] body = dice.bytes(100);
        try (Store source = new Store(new LocalDisk(from), new RocksTableFolder(from).open(), Replica.SIZES)) {
            new Log(source).append(new Entry(1, new Messages().create(new Address("", "q"), body)));
            Checkpoint checkpoint = source.beginCheckpoint(1, 0);
            checkpoint.capture(Integer.MAX_VALUE);
            checkpoint.write();
            checkpoint.install(Integer.MAX_VALUE);
            try (Export export = source.export()) {
                Replica.transfer(
                        new Import(new LocalDisk(to), new RocksTableFolder(to), Replica.SIZES), export, export::answer);
            }
        }

        try (Store copy = new Store(new LocalDisk(to), new RocksTableFolder(to).open(), Replica.SIZES)) {
            Body copied = copy.loadLogs().get(1L).read(0).message().body();
            assertThat(((Body.InMemory) copied).bytes()).isEqualTo(body);
        }
    }
}
