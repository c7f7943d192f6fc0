package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.SortedMap;

/** Says where clients reach this node, as {@code HOST:PORT} by the name of a listener. It holds for the incarnation. */
public record Announce(SortedMap<String, String> endpoints) implements Command {
    @Override
    public Kind kind() {
        return Kind.ANNOUNCE;
    }

    @Override
    public void write(Encoder out) {
        out.textMap(endpoints);
    }

    static Announce read(Decoder in) {
        return new Announce(in.textMap());
    }
}
