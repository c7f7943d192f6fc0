package io.millrace.node;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.store.SegmentReader;
import io.millrace.store.StoredBody;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gives one client the bodies of its effects a part at a time, and reads those on disk ahead, off its thread. */
final class BodyStream {
    private static final int MAX_READ_AHEAD_BYTES = 256 << 10;

    private record Chunk(StoredBody body, int from) {}

    private final Executor reads;
    private final Runnable wake;
    private final ConcurrentLinkedQueue<byte[]> loaded = new ConcurrentLinkedQueue<>();
    private int chunksExpected;
    private @Nullable Body body;
    private int position;

    BodyStream(Executor reads, Runnable wake) {
        this.reads = reads;
        this.wake = wake;
    }

    void start(Body next) {
        body = next.size() == 0 ? null : next;
        position = 0;
    }

    boolean hasMore() {
        return body != null;
    }

    /** Returns null while the next part is being read. The given effects are those that follow this body's. */
    @Nullable
    ByteBuffer next(Collection<Effect> upcoming, long windowBytes) {
        Body current = requireNonNull(body);
        ByteBuffer part;
        if (current instanceof StoredBody stored) {
            if (chunksExpected == 0) {
                readAhead(stored, upcoming, (int) Math.min(MAX_READ_AHEAD_BYTES, windowBytes));
            }
            byte[] chunk = loaded.poll();
            if (chunk == null) {
                return null;
            }
            chunksExpected--;
            part = ByteBuffer.wrap(chunk);
        } else {
            part = ByteBuffer.wrap(
                    ((Body.InMemory) current).bytes(),
                    position,
                    Math.min(StoredBody.CHUNK_BYTES, current.size() - position));
        }
        position += part.remaining();
        if (position == current.size()) {
            body = null;
            if (current instanceof StoredBody stored) {
                stored.unpin();
            }
        }
        return part;
    }

    /** Lets go of the files of this body and of effects that will never be sent, once no read of them is under way. */
    void close(List<Effect> unsent) {
        Body current = body;
        body = null;
        if (current instanceof StoredBody stored) {
            reads.execute(stored::unpin);
        }
        if (!unsent.isEmpty()) {
            reads.execute(() -> Outbox.unpinAll(unsent));
        }
    }

    private void readAhead(StoredBody current, Collection<Effect> upcoming, int bytes) {
        List<Chunk> chunks = new ArrayList<>();
        int room = plan(current, position, bytes, chunks);
        for (Iterator<Effect> effects = upcoming.iterator(); room > 0 && effects.hasNext(); ) {
            StoredBody later = Outbox.storedBody(effects.next());
            room = later == null ? room - 256 : plan(later, 0, room, chunks);
        }
        chunksExpected = chunks.size();
        reads.execute(() -> {
            try (SegmentReader reader = new SegmentReader()) {
                chunks.forEach(chunk -> loaded.add(reader.chunk(chunk.body(), chunk.from())));
            }
            wake.run();
        });
    }

    private static int plan(StoredBody body, int start, int room, List<Chunk> chunks) {
        int left = room;
        for (int from = start; from < body.size() && left > 0; from += StoredBody.CHUNK_BYTES) {
            chunks.add(new Chunk(body, from));
            left -= Math.min(StoredBody.CHUNK_BYTES, body.size() - from);
        }
        return left;
    }
}
