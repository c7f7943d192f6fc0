package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.message.Value;

/**
 * Moves a queue that a stream feeds to another place in that stream.
 *
 * @param position any value that {@code x-stream-offset} takes
 */
public record RewindQueue(String queue, Value position) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.REWIND_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        position.write(out.text(queue));
    }

    public static RewindQueue read(Decoder in) {
        return new RewindQueue(in.text(), Value.read(in, 0));
    }
}
