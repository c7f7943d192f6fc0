package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Pauses a queue, or resumes it. A paused queue takes messages and delivers none. */
public record PauseQueue(String queue, boolean paused) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.PAUSE_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        out.text(queue).flag(paused);
    }

    public static PauseQueue read(Decoder in) {
        return new PauseQueue(in.text(), in.flag());
    }
}
