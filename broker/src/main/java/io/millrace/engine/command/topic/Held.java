package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A message on a lease to one of the calling client's sessions. */
public record Held(int session, long lease) {
    void write(Encoder out) {
        out.signed(session).signed(lease);
    }

    static Held read(Decoder in) {
        return new Held((int) in.signed(), in.signed());
    }
}
