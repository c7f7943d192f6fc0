package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** How far a group has read a partition. All three mean something only to its members. */
public record Offset(long position, int leaderEpoch, String metadata) {
    public void write(Encoder out) {
        out.signed(position).signed(leaderEpoch).text(metadata);
    }

    public static Offset read(Decoder in) {
        return new Offset(in.signed(), (int) in.signed(), in.text());
    }
}
