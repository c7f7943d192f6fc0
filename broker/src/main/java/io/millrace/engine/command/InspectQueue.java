package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Answered by {@code QueueStatus}. It counts as a use of the queue. */
public record InspectQueue(String name) implements Command {
    @Override
    public Kind kind() {
        return Kind.INSPECT_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name);
    }

    static InspectQueue read(Decoder in) {
        return new InspectQueue(in.text());
    }
}
