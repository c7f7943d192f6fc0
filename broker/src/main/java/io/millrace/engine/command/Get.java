package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Answered by a {@code Delivery} without a consumer, or by {@code Empty}. */
public record Get(String queue, boolean settleOnSend) implements Command {
    @Override
    public Kind kind() {
        return Kind.GET;
    }

    @Override
    public void write(Encoder out) {
        out.text(queue).flag(settleOnSend);
    }

    static Get read(Decoder in) {
        return new Get(in.text(), in.flag());
    }
}
