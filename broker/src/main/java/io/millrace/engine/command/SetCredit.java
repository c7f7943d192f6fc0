package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Lets a consumer go on until it has had this many deliveries in all, settled or not. It has no answer.
 */
public record SetCredit(String tag, long limit) implements Command {
    /** The consumer argument that gives the first limit. */
    public static final String ARGUMENT = "x-credit";

    @Override
    public Kind kind() {
        return Kind.SET_CREDIT;
    }

    @Override
    public void write(Encoder out) {
        out.text(tag).number(limit);
    }

    static SetCredit read(Decoder in) {
        return new SetCredit(in.text(), in.number());
    }
}
