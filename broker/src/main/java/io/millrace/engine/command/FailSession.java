package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Refuses a request at the door, but in order with the session's earlier effects. */
public record FailSession(Refusal refusal) implements Command {
    @Override
    public Kind kind() {
        return Kind.FAIL_SESSION;
    }

    @Override
    public void write(Encoder out) {
        refusal.write(out);
    }

    static FailSession read(Decoder in) {
        return new FailSession(Refusal.read(in));
    }
}
