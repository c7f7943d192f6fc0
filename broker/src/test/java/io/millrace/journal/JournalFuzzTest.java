package io.millrace.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.Vandal;
import io.millrace.store.disk.DamageException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

class JournalFuzzTest {
    private static final LocalJournal.Sizes SIZES = new LocalJournal.Sizes(5 << 10, 1);

    /** Harm that takes away the whole end of the journal leaves nothing to tell of it, so a prefix may come back. */
    @FuzzTest(maxDuration = "30s")
    void recoveryNamesTheDamageOrGivesBatchesAsTheyWereWritten(byte[] script) {
        Dice dice = new Dice(1);
        FakeDisk disk = new FakeDisk(dice);
        List<ByteBuffer> written = new ArrayList<>();
        LocalJournal journal = new LocalJournal(disk, 0, SIZES, Runnable::run, dice.generator());
        journal.start(0, (index, batch) -> written.add(batch));
        for (int i = 0; i < 10; i++) {
            journal.propose(ByteBuffer.wrap(dice.bytes(dice.below(400))));
        }
        Vandal.edit(disk, JournalFile.FOLDER, script);

        List<ByteBuffer> read = new ArrayList<>();
        try {
            new LocalJournal(disk, 2, SIZES, Runnable::run, dice.generator())
                    .start(2, (index, batch) -> read.add(batch));
            assertThat(read).isEqualTo(written.subList(2, 2 + read.size()));
        } catch (DamageException e) {
            assertThat(e).hasMessageContaining(JournalFile.FOLDER);
        }
    }
}
