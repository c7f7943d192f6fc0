package io.millrace.store;

import io.millrace.message.Body;
import io.millrace.message.Excerpt;
import io.millrace.message.Placed;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Scattered entries of a log, whose files it pins. It goes past the cache of blocks, and so pushes out nothing that deliveries need. */
final class Picks implements Excerpt {
    /** It lies either in memory or in a run. */
    private record Pick(
            long offset, @Nullable Placed placed, @Nullable Run run) {}

    private final ArrayDeque<Pick> picks = new ArrayDeque<>();
    private final Set<Segment> pinned = new HashSet<>();
    private final SegmentReader reader = new SegmentReader();
    private final long end;
    private @Nullable Run run;
    private @Nullable RunCursor cursor;
    private long bytes;

    Picks(long end) {
        this.end = end;
    }

    void add(Placed placed) {
        picks.add(new Pick(placed.offset(), placed, null));
        bytes += placed.message().body().size();
        if (placed.message().body() instanceof StoredBody body) {
            pin(body.segment());
        }
    }

    void add(Run home, long offset) {
        picks.add(new Pick(offset, null, home));
        bytes += home.weightOf(1);
        pin(home.segment());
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
        return !isInMemory();
    }

    @Override
    public @Nullable Placed next() {
        Pick pick = picks.poll();
        if (pick == null || pick.run() == null) {
            return pick == null ? null : pick.placed();
        }
        if (cursor == null || !pick.run().equals(run)) {
            run = pick.run();
            cursor = new RunCursor(pick.run(), reader);
        }
        return cursor.blockAt(pick.offset()).placed(pick.offset());
    }

    @Override
    public void copy(Body body, ByteBuffer into) {
        if (body instanceof StoredBody stored) {
            reader.copy(stored, into);
        } else {
            into.put(((Body.InMemory) body).bytes());
        }
    }

    @Override
    public byte[] start(Body body, int maxBytes) {
        return reader.start(body, maxBytes);
    }

    @Override
    public void close() {
        reader.close();
        pinned.forEach(segment -> segment.pins().decrementAndGet());
        pinned.clear();
    }

    private void pin(Segment segment) {
        if (pinned.add(segment)) {
            segment.pins().incrementAndGet();
        }
    }
}
