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
    private static final Journal.Sizes SIZES = new Journal.Sizes(5 << 10, 1, 0);

    /** Harm that takes away the whole end of the journal leaves nothing to tell of it, so a prefix may come back. */
    @FuzzTest(maxDuration = "30s")
    void recoveryNamesTheDamageOrGivesBatchesAsTheyWereWritten(byte[] script) {
        Dice dice = new Dice(1);
        FakeDisk disk = new FakeDisk(dice);
        List<ByteBuffer> written = new ArrayList<>();
        JournalFolder folder = new JournalFolder(disk, SIZES, Runnable::run, dice.generator());
        LocalJournal journal = new LocalJournal(folder, 1, 0);
        for (int i = 0; i < 10; i++) {
            written.add(ByteBuffer.wrap(dice.bytes(dice.below(400))));
            journal.propose(written.get(i));
        }
        Vandal.edit(disk, JournalFile.FOLDER, script);

        List<ByteBuffer> read = new ArrayList<>();
        try {
            LocalJournal recovered = new LocalJournal(folder, 1, 2);
            for (long index = 3; recovered.read(index) != null; index++) {
                read.add(recovered.read(index));
            }
            assertThat(read).isEqualTo(written.subList(2, 2 + read.size()));
        } catch (DamageException e) {
            assertThat(e).hasMessageContaining(JournalFile.FOLDER);
        }
    }
}
