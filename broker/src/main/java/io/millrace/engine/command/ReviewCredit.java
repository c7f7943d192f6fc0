package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Answered by {@code Credit}, after the deliveries that earlier commands allowed.
 *
 * @param drain takes away the credit that is left, unless more deliveries are about to use it
 */
public record ReviewCredit(String tag, boolean drain) implements Command {
    @Override
    public Kind kind() {
        return Kind.REVIEW_CREDIT;
    }

    @Override
    public void write(Encoder out) {
        out.text(tag).flag(drain);
    }

    static ReviewCredit read(Decoder in) {
        return new ReviewCredit(in.text(), in.flag());
    }
}
