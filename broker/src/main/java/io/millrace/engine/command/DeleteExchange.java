package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Answered by {@code Done}, whether or not the exchange existed. */
public record DeleteExchange(String name, boolean ifUnused) implements Command {
    @Override
    public Kind kind() {
        return Kind.DELETE_EXCHANGE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name).flag(ifUnused);
    }

    static DeleteExchange read(Decoder in) {
        return new DeleteExchange(in.text(), in.flag());
    }
}
