package io.millrace.store.activity;

import io.millrace.codec.Mixer;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** The hashes under which an index lists a page. A chance match only costs the reading of that page. */
final class Terms {
    /** For the events that concern no message. */
    static final int NOTES = 1;

    static final int GAPS = 2;

    /**
     * A run of offsets is listed by blocks of the first of these sizes, in bits, of which it takes only a few. The smallest bounds the
     * pages that a trace reads, even for a slow queue that has one event in each. The last stands for a whole place.
     */
    private static final int[] BLOCK_BITS = {4, 10, 16, 63};

    private static final int MAX_BLOCKS = 16;

    private Terms() {}

    static void forEach(Event event, IntConsumer visitor) {
        switch (event.kind()) {
            case NOTED -> visitor.accept(NOTES);
            case GAP -> visitor.accept(GAPS);

            default -> {
                event.spots().forEach(spot -> forEachBlock(spot, event.count(), visitor));
                if (event.source() != null) {
                    forEachBlock(event.source(), event.count(), visitor);
                }
                event.labels().list().forEach(label -> visitor.accept(ofLabel(ByteBuffer.wrap(label.value()))));
            }
        }
    }

    static int ofLabel(ByteBuffer value) {
        CRC32C hash = new CRC32C();
        hash.update(value.duplicate());
        return (int) hash.getValue();
    }

    /** All under which an event at this spot may be listed. They go by the place's name, which is all that a user knows. */
    static IntStream of(Spot spot) {
        return IntStream.of(BLOCK_BITS).map(bits -> of(spot.place(), bits, spot.offset() >>> bits));
    }

    private static void forEachBlock(Spot first, long count, IntConsumer visitor) {
        int size = 0;
        while ((count - 1) >>> BLOCK_BITS[size] >= MAX_BLOCKS) {
            size++;
        }
        int bits = BLOCK_BITS[size];
        for (long block = first.offset() >>> bits; block <= (first.offset() + count - 1) >>> bits; block++) {
            visitor.accept(of(first.place(), bits, block));
        }
    }

    private static int of(Place place, int bits, long block) {
        long name = (long) place.virtualHost().hashCode() << Integer.SIZE
                ^ place.name().hashCode();
        return (int) Mixer.mix(Mixer.mix(Mixer.mix(name) + Math.max(0, place.partition())) + (block << 6 | bits));
    }
}
