package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Stops a consumer, and leaves its leases. Answered by {@code Done}. */
public record Cancel(String tag) implements Command {
    @Override
    public Kind kind() {
        return Kind.CANCEL;
    }

    @Override
    public void write(Encoder out) {
        out.text(tag);
    }

    static Cancel read(Decoder in) {
        return new Cancel(in.text());
    }
}
