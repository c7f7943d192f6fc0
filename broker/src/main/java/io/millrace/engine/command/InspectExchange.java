package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Answered by {@code Done} if the exchange exists. */
public record InspectExchange(String name) implements Command {
    @Override
    public Kind kind() {
        return Kind.INSPECT_EXCHANGE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name);
    }

    static InspectExchange read(Decoder in) {
        return new InspectExchange(in.text());
    }
}
