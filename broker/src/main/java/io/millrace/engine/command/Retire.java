package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Ends the clients of a node that has stopped or fallen silent.
 *
 * @param member false if it has left the cluster, so that its release no longer holds the feature level down
 */
public record Retire(boolean member) implements Command {
    @Override
    public Kind kind() {
        return Kind.RETIRE;
    }

    @Override
    public void write(Encoder out) {
        out.flag(member);
    }

    static Retire read(Decoder in) {
        return new Retire(in.flag());
    }
}
