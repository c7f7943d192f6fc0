package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** The offsets of one log from a first to a last, inclusive. */
record Stretch(long logId, long first, long last) {
    boolean contains(Stretch other) {
        return logId == other.logId && first <= other.first && other.last <= last;
    }

    void write(Encoder out) {
        out.number(logId).number(first).number(last);
    }

    static Stretch read(Decoder in) {
        return new Stretch(in.number(), in.number(), in.number());
    }
}
