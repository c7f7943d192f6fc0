package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A user's rights in one virtual host, as patterns of names. The engine only keeps them; the door matches them. */
public record Permission(String configure, String write, String read) {
    public static final String EVERYTHING = ".*";
    public static final Permission FULL = new Permission(EVERYTHING, EVERYTHING, EVERYTHING);

    void write(Encoder out) {
        out.text(configure).text(write).text(read);
    }

    static Permission read(Decoder in) {
        return new Permission(in.text(), in.text(), in.text());
    }
}
