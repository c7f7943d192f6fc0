package io.millrace.store.table;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The engine's view of the table. It writes only to memory, so the file holds exactly the state at one journal index.
 * One thread uses it, but for {@link Frozen#commit}.
 */
public final class Table implements SortedRows {
    private final TableFile file;
    private Overlay active;

    public Table(TableFile file) {
        this.file = file;
        this.active = new Overlay(file);
    }

    /** Adds a key that is not there. Deleted again before the next checkpoint, it never reaches the file. */
    public void insert(byte[] key, byte[] value) {
        active.insert(key, value);
    }

    /** Sets a key that may be there. */
    public void put(byte[] key, byte[] value) {
        active.put(key, value);
    }

    public void delete(byte[] key) {
        active.delete(key);
    }

    /** Deletes, at once, all keys that start with this tag and number. */
    public void deleteAll(int tag, long owner) {
        active.drop(Keys.of(tag, owner), Keys.of(tag, owner + 1));
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return active.get(key);
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, int limit) {
        return active.scan(from, to, limit);
    }

    /** An estimate of the memory that the changes since the last freeze take. */
    public long changedBytes() {
        return active.weight();
    }

    /** Sets the changes so far aside for a checkpoint. They stay visible. */
    public Frozen freeze() {
        Frozen frozen = new Frozen(active);
        active = new Overlay(active);
        return frozen;
    }

    public final class Frozen {
        private final Overlay overlay;

        private Frozen(Overlay overlay) {
            this.overlay = overlay;
        }

        /** Writes these changes and the given ones in one atomic step. */
        public void commit(List<TableFile.Change> more) {
            List<TableFile.Change> changes = new ArrayList<>(more);
            changes.addAll(overlay.changes());
            changes.sort(Comparator.comparing(TableFile.Change::key, Keys.ORDER));
            file.commit(overlay.droppedRanges(), changes);
        }

        /** Frees the memory of changes that are committed. */
        public void discard() {
            active.restOn(file);
        }
    }
}
