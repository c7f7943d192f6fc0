package io.millrace.engine.command.share;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** The offsets from one, inclusive, to another, exclusive. */
public record Range(long from, long to) {
    public long size() {
        return to - from;
    }

    public boolean overlaps(long otherFrom, long otherTo) {
        return from < otherTo && otherFrom < to;
    }

    void write(Encoder out) {
        out.signed(from).signed(to);
    }

    static Range read(Decoder in) {
        return new Range(in.signed(), in.signed());
    }
}
