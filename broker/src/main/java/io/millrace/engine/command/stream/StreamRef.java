package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A stream by its id, which no later stream of the same name will have; or by its name, if the id is 0. */
public record StreamRef(String name, long id) {
    public static StreamRef named(String name) {
        return new StreamRef(name, 0);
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
