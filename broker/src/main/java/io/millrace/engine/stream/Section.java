package io.millrace.engine.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Consecutive offsets of a partition, summed up. Retention drops a section at a time.
 *
 * @param maxTimestamp the highest of its records, or -1
 * @param runningMax the highest of its records and all before them, or -1
 * @param openedMillis when its first record was appended
 * @param appendedMillis when its last was
 */
record Section(
        long first, long end, long bytes, long maxTimestamp, long runningMax, long openedMillis, long appendedMillis) {
    static final Section START = new Section(0, 0, 0, -1, -1, 0, 0);

    boolean isEmpty() {
        return first == end;
    }

    Section with(long count, long moreBytes, long timestamp, long nowMillis) {
        return new Section(
                first,
                end + count,
                bytes + moreBytes,
                Math.max(maxTimestamp, timestamp),
                Math.max(runningMax, timestamp),
                isEmpty() ? nowMillis : openedMillis,
                nowMillis);
    }

    /** The empty one that follows it. */
    Section next() {
        return new Section(end, end, 0, -1, runningMax, 0, 0);
    }

    Encoder write(Encoder out) {
        out.number(first).number(end).number(bytes).signed(maxTimestamp).signed(runningMax);
        return out.number(openedMillis).number(appendedMillis);
    }

    static Section read(Decoder in) {
        return new Section(in.number(), in.number(), in.number(), in.signed(), in.signed(), in.number(), in.number());
    }
}
