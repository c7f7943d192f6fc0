package io.millrace.engine.stream;

import io.millrace.message.Body;
import io.millrace.message.Excerpt;
import io.millrace.message.Placed;
import io.millrace.message.kafka.Unpacker;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The batches that feeds are in the middle of. One that is not here is read again, which changes no result. */
final class Unpackers {
    private final Map<Long, Unpacker> byFeed = new LinkedHashMap<>(16, 0.75f, true);
    private final long maxWeight;
    private long weight;

    Unpackers(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    @Nullable
    Unpacker find(long feed, long offset) {
        Unpacker known = byFeed.get(feed);
        return known != null && known.canGive(offset) ? known : null;
    }

    Unpacker open(long feed, Partition partition, Placed batch) {
        forget(feed);
        Body body = batch.message().body();
        ByteBuffer bytes = ByteBuffer.allocate(body.size() + Excerpt.SLACK_BYTES);
        try (Excerpt excerpt = partition.excerpt(batch.offset(), batch.end(), 1)) {
            excerpt.copy(body, bytes);
        }
        Unpacker opened = new Unpacker(batch, bytes.flip());
        for (Iterator<Unpacker> oldest = byFeed.values().iterator(); weight > maxWeight; oldest.remove()) {
            weight -= oldest.next().weight();
        }
        weight += opened.weight();
        byFeed.put(feed, opened);
        return opened;
    }

    void forget(long feed) {
        Unpacker known = byFeed.remove(feed);
        weight -= known == null ? 0 : known.weight();
    }
}
