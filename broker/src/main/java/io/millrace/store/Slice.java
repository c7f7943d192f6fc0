package io.millrace.store;

import io.millrace.message.Body;
import io.millrace.message.Excerpt;
import io.millrace.message.Placed;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive entries of a log: those in runs, whose files it pins, and then those in memory. */
final class Slice implements Excerpt {
    /** About what an entry takes beside its body. */
    private static final int ENTRY_BYTES = 32;

    /** A reader that keeps up still finds that the last few have moved its next entries into segments. */
    private static final int RECENT_CHECKPOINTS = 4;

    private final ArrayDeque<Run> runs = new ArrayDeque<>(0);
    private final ArrayDeque<Placed> recent = new ArrayDeque<>(0);
    private final List<Segment> pinned = new ArrayList<>(0);
    private final long limit;
    private final long maxBytes;
    private final long nextCheckpoint;
    private @Nullable SegmentReader reader;
    private @Nullable RunCursor cursor;
    private long next;
    private long end;
    private long bytes;

    Slice(long from, long limit, long maxBytes, long nextCheckpoint) {
        this.next = from;
        this.end = from;
        this.limit = limit;
        this.maxBytes = maxBytes;
        this.nextCheckpoint = nextCheckpoint;
    }

    boolean hasRoom() {
        return end < limit && bytes < maxBytes;
    }

    void add(Run run) {
        if (run.last() >= end) {
            long last = Math.min(run.last(), limit - 1);
            bytes += Math.min(run.weightOf(last + 1 - end), maxBytes - bytes);
            end = last + 1;
            runs.add(run);
            pin(run.segment());
        }
    }

    void add(@Nullable Tail tail) {
        while (tail != null && hasRoom()) {
            Placed placed = tail.find(end);
            if (placed == null) {
                return;
            }
            recent.add(placed);
            end = placed.end();
            bytes += ENTRY_BYTES + placed.message().body().size();
            if (placed.message().body() instanceof StoredBody body) {
                pin(body.segment());
            }
        }
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public boolean isInMemory() {
        return pinned.isEmpty();
    }

    @Override
    public boolean isOld() {
        return pinned.stream().anyMatch(segment -> segment.checkpoint() < nextCheckpoint - RECENT_CHECKPOINTS);
    }

    @Override
    public @Nullable Placed next() {
        while (!runs.isEmpty() && runs.getFirst().last() < next) {
            runs.removeFirst();
            cursor = null;
        }
        if (runs.isEmpty() || next >= end) {
            return recent.poll();
        }
        if (cursor == null) {
            cursor = new RunCursor(runs.getFirst(), reader());
        }
        Placed placed = cursor.blockAt(next).placed(next);
        next = placed.end();
        return placed;
    }

    @Override
    public void copy(Body body, ByteBuffer into) {
        if (body instanceof StoredBody stored) {
            reader().copy(stored, into);
        } else {
            into.put(((Body.InMemory) body).bytes());
        }
    }

    @Override
    public byte[] start(Body body, int maxBytes) {
        return reader().start(body, maxBytes);
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
        pinned.forEach(segment -> segment.pins().decrementAndGet());
        pinned.clear();
    }

    private void pin(Segment segment) {
        segment.pins().incrementAndGet();
        pinned.add(segment);
    }

    private SegmentReader reader() {
        if (reader == null) {
            reader = new SegmentReader();
        }
        return reader;
    }
}
