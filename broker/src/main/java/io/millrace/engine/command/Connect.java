package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Admits a client that has logged in, with a window of nothing. Answered by {@code Done}.
 *
 * @param peer its protocol and address, for people to read
 */
public record Connect(String virtualHost, String user, String peer) implements Command {
    /** For a client within the broker. */
    public Connect(String virtualHost, String user) {
        this(virtualHost, user, "");
    }

    @Override
    public Kind kind() {
        return Kind.CONNECT;
    }

    @Override
    public void write(Encoder out) {
        out.text(virtualHost).text(user).text(peer);
    }

    static Connect read(Decoder in) {
        return new Connect(in.text(), in.text(), in.text());
    }
}
