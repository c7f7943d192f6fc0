package io.millrace.store.activity;

import io.millrace.codec.Mixer;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;

/** The hashes under which an index lists a page. A chance match only costs the reading of that page. */
final class Terms {
    /** For the events that concern no message. */
    static final int NOTES = 1;

    static final int GAPS = 2;

    /** Offsets are listed by the block of this many bits. */
    private static final int BLOCK_BITS = 12;

    /** A longer run is listed once, for its whole place. */
    private static final long MAX_LISTED_OFFSETS = 64L << BLOCK_BITS;

    private static final long ALL_BLOCKS = -1;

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

    /** It goes by the place's name, which is all that a user knows. */
    static int of(Spot spot) {
        return of(spot.place(), spot.offset() >>> BLOCK_BITS);
    }

    static int ofWhole(Place place) {
        return of(place, ALL_BLOCKS);
    }

    private static void forEachBlock(Spot first, long count, IntConsumer visitor) {
        if (count > MAX_LISTED_OFFSETS) {
            visitor.accept(ofWhole(first.place()));
            return;
        }
        for (long block = first.offset() >>> BLOCK_BITS;
                block <= (first.offset() + count - 1) >>> BLOCK_BITS;
                block++) {
            visitor.accept(of(first.place(), block));
        }
    }

    private static int of(Place place, long block) {
        long name = (long) place.virtualHost().hashCode() << Integer.SIZE
                ^ place.name().hashCode();
        return (int) Mixer.mix(Mixer.mix(Mixer.mix(name) + Math.max(0, place.partition())) + block);
    }
}
