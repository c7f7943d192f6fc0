package io.millrace.store;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Excerpt;
import io.millrace.message.Placed;
import io.millrace.store.table.Keys;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages by offset, each kept until it is released. New ones are in memory, and in the journal for safety. A
 * checkpoint moves those that are still wanted into a segment.
 */
public final class Log extends Persistent {
    static final int KIND = 0;

    private final OffsetSet wanted;
    private @Nullable Tail tail;

    /** The tail that the running checkpoint is writing. Nothing changes it. */
    private @Nullable Tail frozen;

    private final Runs runs = new Runs();

    private long horizon;
    private boolean releasedSinceCheckpoint;

    public Log(Store store) {
        super(store);
        this.wanted = new OffsetSet();
    }

    Log(Store store, Saved saved) {
        super(store, saved);
        State state = State.read(saved.state());
        this.wanted = state.wanted();
        this.horizon = state.horizon();
    }

    /** A log as it is saved. */
    record State(OffsetSet wanted, long horizon) {
        static State read(Decoder in) {
            return new State(OffsetSet.read(in), in.number());
        }
    }

    /** How many offsets are not yet released. */
    public long size() {
        return wanted.size();
    }

    /** The same from one offset, inclusive, to another, exclusive. */
    public long count(long from, long to) {
        return wanted.count(from, to);
    }

    /** The offset that the next entry gets. */
    public long end() {
        return wanted.end();
    }

    /** The first offset from this one on that is not released, or {@link OffsetSet#NONE}. */
    public long wantedFrom(long offset) {
        return wanted.ceiling(offset);
    }

    /** Returns the entry's first offset. */
    public long append(Entry entry) {
        touch();
        long offset = wanted.extend(entry.span());
        if (tail == null) {
            tail = new Tail(offset);
        }
        tail.add(entry);
        store().unsavedMessages().add(entry.message());
        if (entry.message().body() instanceof StoredBody body) {
            body.segment().keepUntil(store().nextCheckpoint());
        }
        return offset;
    }

    /** Reads an entry that is not released, from disk if need be. A large body stays there. */
    public Entry read(long offset) {
        Entry entry = inMemory(offset);
        return entry != null ? entry : blockWith(offset).entry(offset);
    }

    /** The same, with the offset at which the entry starts. */
    public Placed find(long offset) {
        Placed placed = tail == null ? null : tail.find(offset);
        if (placed == null && frozen != null) {
            placed = frozen.find(offset);
        }
        return placed != null ? placed : blockWith(offset).placed(offset);
    }

    /** Holds about this many bytes for another thread to read. Every offset in the range must be wanted. */
    public Excerpt excerpt(long from, long to, long maxBytes) {
        Slice slice = new Slice(from, to, maxBytes, store().nextCheckpoint());
        for (Iterator<Run> saved = runs.from(from).iterator(); saved.hasNext() && slice.hasRoom(); ) {
            slice.add(saved.next());
        }
        slice.add(frozen);
        slice.add(tail);
        return slice;
    }

    /** Holds some wanted entries, at rising offsets, for another thread to read. It reads nothing itself. */
    public Excerpt pick(List<Long> offsets, long end) {
        Picks picks = new Picks(end);
        for (long offset : offsets) {
            Entry entry = inMemory(offset);
            if (entry != null) {
                picks.add(entry.at(offset));
            } else {
                picks.add(requireNonNull(runs.at(offset)), offset);
            }
        }
        return picks;
    }

    /** Only for an entry that takes one offset. */
    public void release(long offset) {
        touch();
        Invariant.check(wanted.remove(offset), "an entry was released twice");
        releasedSinceCheckpoint = true;
        if (tail != null) {
            tail.remove(offset, store().unsavedMessages());
        }
    }

    public void releaseAll(OffsetSet offsets) {
        touch();
        wanted.removeAll(offsets);
        releasedSinceCheckpoint = true;
        if (tail != null) {
            for (long at = offsets.ceiling(tail.first()); at != OffsetSet.NONE; at = offsets.ceiling(at + 1)) {
                tail.remove(at, store().unsavedMessages());
            }
        }
    }

    /** An entry stays as long as any of its offsets does. */
    public void releaseBelow(long offset) {
        touch();
        wanted.removeBelow(offset);
        releasedSinceCheckpoint = true;
        if (tail != null) {
            tail.removeBelow(offset, store().unsavedMessages());
        }
    }

    public void delete() {
        markDeleted();
        releaseBelow(Long.MAX_VALUE);
        if (horizon > 0) {
            store().table().delete(noteKey());
        }
    }

    /** Below this offset a replica may have compacted it, so what is read there must not reach the engine's state. */
    public long horizon() {
        return horizon;
    }

    /** Only to the end of an entry, and in a log that releases nothing but prefixes. */
    public void raiseHorizon(long offset) {
        touch();
        horizon = offset;
    }

    /** One past the last offset that this replica has in a segment. */
    public long savedEnd() {
        return runs.end();
    }

    /** About what a range of offsets takes in this replica's segments. */
    public long savedBytes(long from, long to) {
        return runs.bytes(from, to);
    }

    /** Has the next checkpoints rewrite the entries that start below an offset, up to which it must be saved. */
    public Sifting sift(Sieve sieve, long end) {
        Invariant.check(end <= horizon, "compaction passed the horizon");
        Sifting sifting = new Sifting(this, sieve, end);
        store().startSifting(sifting);
        return sifting;
    }

    /** What this replica has noted of its compaction. An import takes the peer's note along with the peer's runs. */
    public byte @Nullable [] note() {
        return store().table().get(noteKey());
    }

    public void setNote(byte[] note) {
        store().table().put(noteKey(), note);
    }

    @Override
    protected int kind() {
        return KIND;
    }

    @Override
    protected void write(Encoder out) {
        wanted.write(out);
        out.number(horizon);
    }

    @Override
    void capture(Checkpoint checkpoint) {
        super.capture(checkpoint);
        if (releasedSinceCheckpoint) {
            releasedSinceCheckpoint = false;
            runs.recount(wanted);
        }
        checkpoint.rewrites().plan(this, runs, wanted, store().siftingOf(this));
        if (tail != null && !tail.isEmpty()) {
            frozen = tail;
            checkpoint.add(new Extent.Fresh(this, tail));
        }
        tail = null;
    }

    long firstWantedFrom(long offset) {
        return wanted.ceiling(offset);
    }

    /** Makes the next checkpoint look at this log although it has not changed. */
    void revisit() {
        touch();
    }

    /** Takes a run that a checkpoint wrote, in place of the entries' earlier home. */
    void install(Extent written, Run run) {
        if (written instanceof Extent.Fresh) {
            frozen = null;
        } else if (written instanceof Extent.Sifted sifted) {
            sifted.sifting().advanceTo(run.last() + 1);
        }
        runs.place(run, this, wanted).forEach(replaced -> replaced.segment().noteRunReplaced());
    }

    /** Takes a run that was found at start-up, unless nothing in it is wanted. */
    void restore(Run run) {
        if (wanted.count(run.first(), run.last() + 1) > 0) {
            runs.place(run, this, wanted);
            run.recount(wanted);
        }
    }

    /** Whether its runs span every entry that is wanted. */
    boolean isWhole() {
        return runs.count(wanted) == wanted.size();
    }

    private @Nullable Entry inMemory(long offset) {
        Entry entry = tail == null ? null : tail.get(offset);
        return entry == null && frozen != null ? frozen.get(offset) : entry;
    }

    private Block blockWith(long offset) {
        Invariant.check(wanted.contains(offset), "an entry was read after its release");
        Run run = runs.at(offset);
        Invariant.check(run != null, "a wanted entry is in no segment");
        return store().cache().blockAt(requireNonNull(run), offset);
    }

    private byte[] noteKey() {
        return Keys.of(Store.NOTE_TAG, id());
    }
}
