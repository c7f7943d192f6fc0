package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.message.Address;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.sim.Messages;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.FileHeader;
import io.millrace.store.table.Keys;
import io.millrace.store.table.TableFile;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreTest {
    private static final Store.Sizes SIZES = new Store.Sizes(1 << 20, 1 << 20);

    private final FakeDisk disk = new FakeDisk(new Dice(1));
    private final FakeTableFile table = new FakeTableFile();

    @Test
    void aTableOfANewerFormatIsRefused() {
        table.commit(List.of(), List.of(new TableFile.Change(Keys.of(0), new byte[] {2})));

        assertThatThrownBy(() -> new Store(disk, table, SIZES)).hasMessageContainingAll("table", "format version 2");
    }

    @Test
    void aSegmentOfANewerFormatIsRefused() {
        String path = saveOneMessage();
        disk.open(path).write(0, new FileHeader("MRSG", 2).encode(1));

        assertThatThrownBy(this::reopen).hasMessageContainingAll(path, "format version 2");
    }

    @Test
    void aMissingSegmentIsNamed() {
        String path = saveOneMessage();
        disk.delete(path);

        assertThatThrownBy(this::reopen).isInstanceOf(DamageException.class).hasMessage(path + " is missing");
    }

    @Test
    void entriesThatNoSegmentHasAreDamage() {
        saveOneMessage();
        table.commit(List.of(), List.of(new TableFile.Change(SegmentRow.key(1), null)));

        assertThatThrownBy(this::reopen).isInstanceOf(DamageException.class).hasMessageContaining("no segment");
    }

    @Test
    void damageToAnyByteOfASegmentIsNamed() {
        String path = saveOneMessage();
        for (int position = 0; position < disk.open(path).size(); position++) {
            disk.damage(path, position, 0x40);
            assertThatThrownBy(() -> reopen().read(0))
                    .isInstanceOf(DamageException.class)
                    .hasMessageStartingWith(path + " is damaged at byte");
            disk.damage(path, position, 0x40);
        }
    }

    private String saveOneMessage() {
        Store store = new Store(disk, table, SIZES);
        new Log(store).append(new Entry(1, new Messages().create(new Address("", "q"), new byte[10])));
        Checkpoint checkpoint = store.beginCheckpoint(1, 0);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
        return Segment.FOLDER + "/" + disk.list(Segment.FOLDER).get(0);
    }

    private Log reopen() {
        return new Store(disk, table, SIZES).loadLogs().values().iterator().next();
    }
}
