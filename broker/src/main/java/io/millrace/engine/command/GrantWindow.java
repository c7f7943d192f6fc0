package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Lets this much more message weight be delivered to the client. */
public record GrantWindow(long bytes) implements Command {
    @Override
    public Kind kind() {
        return Kind.GRANT_WINDOW;
    }

    @Override
    public void write(Encoder out) {
        out.number(bytes);
    }

    static GrantWindow read(Decoder in) {
        return new GrantWindow(in.number());
    }
}
