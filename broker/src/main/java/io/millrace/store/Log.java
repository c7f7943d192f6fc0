package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Excerpt;
import io.millrace.message.Placed;
import java.util.ArrayList;
import java.util.HashSet;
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

    /** In the order of their offsets, which do not overlap. */
    private final List<Run> runs = new ArrayList<>(0);

    private boolean releasedSinceCheckpoint;

    public Log(Store store) {
        super(store);
        this.wanted = new OffsetSet();
    }

    Log(Store store, Saved saved) {
        super(store, saved);
        this.wanted = readWanted(saved.state());
    }

    /** The offsets that a saved log has not released. */
    static OffsetSet readWanted(Decoder state) {
        return OffsetSet.read(state);
    }

    /** How many offsets are not yet released. */
    public long size() {
        return wanted.size();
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
        Entry entry = tail == null ? null : tail.get(offset);
        if (entry == null && frozen != null) {
            entry = frozen.get(offset);
        }
        if (entry != null) {
            return entry;
        }
        return blockWith(offset).entry(offset);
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
        Slice slice = new Slice(from, to, maxBytes);
        for (int run = Math.max(0, runAt(from)); run < runs.size() && slice.hasRoom(); run++) {
            slice.add(runs.get(run));
        }
        slice.add(frozen);
        slice.add(tail);
        return slice;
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
    }

    @Override
    protected int kind() {
        return KIND;
    }

    @Override
    protected void write(Encoder out) {
        wanted.write(out);
    }

    @Override
    void capture(Checkpoint checkpoint) {
        super.capture(checkpoint);
        if (releasedSinceCheckpoint) {
            releasedSinceCheckpoint = false;
            runs.removeIf(run -> !run.recount(wanted));
        }
        planMerges(checkpoint);
        if (tail != null && !tail.isEmpty()) {
            frozen = tail;
            checkpoint.add(new Extent.Fresh(this, tail));
        }
        tail = null;
    }

    /** Only neighbours may become one run, or it would overlap a run that stays. */
    private void planMerges(Checkpoint checkpoint) {
        OffsetSet snapshot = null;
        for (int from = 0; from < runs.size(); from++) {
            int to = from;
            while (to < runs.size() && runs.get(to).segment().isMerging()) {
                to++;
            }
            if (to > from) {
                snapshot = snapshot == null ? wanted.copy() : snapshot;
                checkpoint.add(new Extent.Merged(this, List.copyOf(runs.subList(from, to)), snapshot));
                from = to;
            }
        }
    }

    /** Makes the next checkpoint look at this log although it has not changed. */
    void revisit() {
        touch();
    }

    /** Takes a run that a checkpoint wrote, in place of the entries' earlier home. */
    void install(Extent written, Run run) {
        if (written instanceof Extent.Merged merged) {
            runs.removeAll(new HashSet<>(merged.runs()));
        } else {
            frozen = null;
        }
        runs.add(runAt(run.first()) + 1, run);
        run.join(this);
    }

    /** Takes a run that was found at start-up, unless nothing in it is wanted. */
    void restore(Run run) {
        if (wanted.count(run.first(), run.last() + 1) > 0) {
            runs.add(runAt(run.first()) + 1, run);
            run.join(this);
            run.recount(wanted);
        }
    }

    /** Whether its runs span every entry that is wanted. */
    boolean isWhole() {
        return runs.stream()
                        .mapToLong(run -> wanted.count(run.first(), run.last() + 1))
                        .sum()
                == wanted.size();
    }

    private Block blockWith(long offset) {
        Invariant.check(wanted.contains(offset), "an entry was read after its release");
        int run = runAt(offset);
        Invariant.check(run >= 0, "a wanted entry is in no segment");
        return store().cache().blockAt(runs.get(run), offset);
    }

    /** The position of the last run that starts at or before an offset, or -1. */
    private int runAt(long offset) {
        int low = 0;
        int high = runs.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (runs.get(middle).first() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }
}
