package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** The first command of a node's incarnation, with the highest feature level that its release has. */
public record Register(int featureLevel) implements Command {
    @Override
    public Kind kind() {
        return Kind.REGISTER;
    }

    @Override
    public void write(Encoder out) {
        out.number(featureLevel);
    }

    static Register read(Decoder in) {
        return new Register(in.count());
    }
}
