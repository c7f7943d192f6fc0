package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Answered by a {@code Count} of the waiting messages, whether or not the queue existed. */
public record DeleteQueue(String name, boolean ifUnused, boolean ifEmpty) implements Command {
    @Override
    public Kind kind() {
        return Kind.DELETE_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name).flag(ifUnused).flag(ifEmpty);
    }

    static DeleteQueue read(Decoder in) {
        return new DeleteQueue(in.text(), in.flag(), in.flag());
    }
}
