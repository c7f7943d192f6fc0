package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Admits a client that has logged in, with a window of nothing. Answered by {@code Done}. */
public record Connect(String virtualHost, String user) implements Command {
    @Override
    public Kind kind() {
        return Kind.CONNECT;
    }

    @Override
    public void write(Encoder out) {
        out.text(virtualHost).text(user);
    }

    static Connect read(Decoder in) {
        return new Connect(in.text(), in.text());
    }
}
