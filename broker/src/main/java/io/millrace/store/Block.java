package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** Neighbouring entries of a run, as they were read. Each is decoded when it is asked for. */
final class Block {
    private final Segment segment;
    private final Span span;
    private final byte[] bytes;
    private final long[] offsets;
    private final long[] ends;
    private final int[] starts;

    Block(Segment segment, Span span, byte[] bytes) {
        LongArrayList foundOffsets = new LongArrayList();
        LongArrayList foundEnds = new LongArrayList();
        IntArrayList foundStarts = new IntArrayList();
        for (Decoder in = new Decoder(bytes); in.hasMore(); ) {
            long offset = in.number();
            foundOffsets.addLong(offset);
            foundEnds.addLong(offset + in.number());
            foundStarts.addInt(in.skipBytes());
        }
        this.segment = segment;
        this.span = span;
        this.bytes = bytes;
        this.offsets = foundOffsets.toLongArray();
        this.ends = foundEnds.toLongArray();
        this.starts = foundStarts.toIntArray();
    }

    /** Encodes an entry whose body is either where {@code stored} says, or small and in memory. */
    static void encode(Entry entry, @Nullable StoredBody stored, Encoder out) {
        out.number(entry.timeMillis()).flag(stored == null);
        if (stored == null) {
            entry.message().write(out);
        } else {
            entry.message().envelope().write(out);
            out.number(stored.position()).number(stored.size());
        }
    }

    boolean spans(long offset) {
        return offset >= offsets[0] && offset < ends[ends.length - 1];
    }

    List<StoredBody> largeBodies() {
        return Arrays.stream(offsets)
                .mapToObj(this::largeBody)
                .filter(Objects::nonNull)
                .toList();
    }

    boolean has(long offset) {
        return search(offset) >= 0;
    }

    /** The first offset of the entry that takes this one. */
    long startOf(long offset) {
        return offsets[require(offset)];
    }

    long endOf(long offset) {
        return ends[require(offset)];
    }

    Placed placed(long offset) {
        return entry(offset).at(startOf(offset));
    }

    Entry entry(long offset) {
        int found = require(offset);
        Decoder in = decoderAt(found);
        long timeMillis = in.number();
        Message message = in.flag() ? Message.read(in) : new Message(Envelope.read(in), readPlace(in));
        return new Entry(timeMillis, message, ends[found] - offsets[found]);
    }

    /** An entry's body if it lies apart. Otherwise the entry is not decoded. */
    @Nullable
    StoredBody largeBody(long offset) {
        Decoder in = decoderAt(require(offset));
        in.number();
        if (in.flag()) {
            return null;
        }
        Envelope.read(in);
        return readPlace(in);
    }

    int weight() {
        return 256 + bytes.length + 20 * offsets.length;
    }

    private int search(long offset) {
        int found = Arrays.binarySearch(offsets, offset);
        int before = -found - 2;
        return found < 0 && before >= 0 && offset < ends[before] ? before : found;
    }

    private int require(long offset) {
        int found = search(offset);
        if (found < 0) {
            throw segment.damage(span.position(), "the entry at offset " + offset + " is missing");
        }
        return found;
    }

    private Decoder decoderAt(int found) {
        return new Decoder(bytes, starts[found], bytes.length - starts[found]);
    }

    private StoredBody readPlace(Decoder in) {
        return new StoredBody(segment, in.number(), in.count());
    }
}
