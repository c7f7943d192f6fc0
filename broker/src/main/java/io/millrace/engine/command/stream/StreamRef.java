package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A stream by its id, which no later stream of the same name will have; or by its name, if the id is 0. */
public record StreamRef(String name, long id) {
    /** Longer than any stream's name. */
    private static final int MAX_LENGTH = 256;

    /** A name that no stream can have is cut, since a request may repeat it for each of many partitions. */
    public static StreamRef named(String name) {
        return new StreamRef(name.length() > MAX_LENGTH ? name.substring(0, MAX_LENGTH) : name, 0);
    }

    public static StreamRef withId(long id) {
        return new StreamRef("", id);
    }

    public void write(Encoder out) {
        out.text(name).signed(id);
    }

    public static StreamRef read(Decoder in) {
        return new StreamRef(in.text(), in.signed());
    }
}
