package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Purges a queue, or deletes it. */
public record ClearQueue(QueueRef queue, boolean delete) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CLEAR_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        queue.write(out).flag(delete);
    }

    public static ClearQueue read(Decoder in) {
        return new ClearQueue(QueueRef.read(in), in.flag());
    }
}
