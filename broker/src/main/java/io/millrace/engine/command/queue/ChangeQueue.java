package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

public record ChangeQueue(QueueRef queue, QueueChange change) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CHANGE_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        change.write(queue.write(out));
    }

    public static ChangeQueue read(Decoder in) {
        return new ChangeQueue(QueueRef.read(in), QueueChange.read(in));
    }
}
