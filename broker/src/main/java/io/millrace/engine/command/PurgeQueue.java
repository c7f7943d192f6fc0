package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Drops the messages that wait. Answered by their {@code Count}. */
public record PurgeQueue(String name) implements Command {
    @Override
    public Kind kind() {
        return Kind.PURGE_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name);
    }

    static PurgeQueue read(Decoder in) {
        return new PurgeQueue(in.text());
    }
}
