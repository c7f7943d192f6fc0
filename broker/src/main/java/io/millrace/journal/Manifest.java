package io.millrace.journal;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** What Raft calls a snapshot. It holds no state: it says that a checkpoint covers the journal up to an index. */
public record Manifest(long index, long term, Membership membership) {
    public static final Manifest NONE = new Manifest(0, 0, Membership.NONE);

    void write(Encoder out) {
        membership.write(out.number(index).number(term));
    }

    static Manifest read(Decoder in) {
        return new Manifest(in.number(), in.number(), Membership.read(in));
    }
}
