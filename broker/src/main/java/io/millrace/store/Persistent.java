package io.millrace.store;

import io.millrace.codec.Encoder;

/**
 * An object that checkpoints save. It calls {@link #touch} <em>before</em> each change to what {@link #write} covers.
 * A checkpoint can therefore encode objects a few at a time while commands go on: one that is about to change while
 * the checkpoint still needs it is encoded first.
 */
public abstract class Persistent {
    static final long CLEAN = 0;

    private final Store store;
    private final long id;
    private boolean deleted;
    private boolean inTable;

    /** The checkpoint that must encode this object, or {@link #CLEAN}. */
    long owedTo = CLEAN;

    protected Persistent(Store store) {
        this.store = store;
        this.id = store.newId();
        store.enlist(this);
    }

    protected Persistent(Store store, Saved saved) {
        this.store = store;
        this.id = saved.id();
        this.inTable = true;
    }

    /** Unique among all objects, never used again, and rising in the order of creation. */
    public final long id() {
        return id;
    }

    public final boolean isDeleted() {
        return deleted;
    }

    protected final Store store() {
        return store;
    }

    protected final void touch() {
        if (owedTo != store.nextCheckpoint()) {
            store.enlist(this);
        }
    }

    protected final void markDeleted() {
        touch();
        deleted = true;
    }

    /** The number under which {@link Store#load} finds objects of this class. */
    protected abstract int kind();

    /** Writes this object's own fields. It may read another object's id, but nothing of it that can change. */
    protected abstract void write(Encoder out);

    void capture(Checkpoint checkpoint) {
        owedTo = CLEAN;
        if (!deleted) {
            checkpoint.save(this);
        } else if (inTable) {
            checkpoint.forget(this);
        }
        inTable = !deleted;
    }
}
