package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** Neighbouring entries of a run, as they were read. Each is decoded when it is asked for. */
final class Block {
    private final Segment segment;
    private final Span span;
    private final byte[] bytes;
    private final long[] offsets;
    private final int[] starts;

    Block(Segment segment, Span span, byte[] bytes) {
        LongArrayList foundOffsets = new LongArrayList();
        IntArrayList foundStarts = new IntArrayList();
        for (Decoder in = new Decoder(bytes); in.hasMore(); ) {
            foundOffsets.addLong(in.number());
            foundStarts.addInt(in.skipBytes());
        }
        this.segment = segment;
        this.span = span;
        this.bytes = bytes;
        this.offsets = foundOffsets.toLongArray();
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
        return offset >= offsets[0] && offset <= offsets[offsets.length - 1];
    }

    boolean has(long offset) {
        return Arrays.binarySearch(offsets, offset) >= 0;
    }

    Entry entry(long offset) {
        Decoder in = decoderAt(offset);
        long timeMillis = in.number();
        return new Entry(timeMillis, in.flag() ? Message.read(in) : new Message(Envelope.read(in), readPlace(in)));
    }

    /** An entry's body if it lies apart. Otherwise the entry is not decoded. */
    @Nullable
    StoredBody largeBody(long offset) {
        Decoder in = decoderAt(offset);
        in.number();
        if (in.flag()) {
            return null;
        }
        Envelope.read(in);
        return readPlace(in);
    }

    int weight() {
        return 256 + bytes.length + 12 * offsets.length;
    }

    private Decoder decoderAt(long offset) {
        int found = Arrays.binarySearch(offsets, offset);
        if (found < 0) {
            throw segment.damage(span.position(), "the entry at offset " + offset + " is missing");
        }
        return new Decoder(bytes, starts[found], bytes.length - starts[found]);
    }

    private StoredBody readPlace(Decoder in) {
        return new StoredBody(segment, in.number(), in.count());
    }
}
