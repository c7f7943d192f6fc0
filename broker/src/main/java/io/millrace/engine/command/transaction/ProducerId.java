package io.millrace.engine.command.transaction;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;

/** A producer's number, and the epoch by which its later incarnations fence off the earlier. */
public record ProducerId(long id, int epoch) implements Reply {
    public static final ProducerId NONE = new ProducerId(-1, -1);

    @Override
    public long fingerprint() {
        return 31 * id + epoch;
    }

    public void write(Encoder out) {
        out.signed(id).signed(epoch);
    }

    public static ProducerId read(Decoder in) {
        return new ProducerId(in.signed(), (int) in.signed());
    }
}
