package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Returns a message to its queue, with a back-off of the caller's choice. */
public record Postpone(Held message, int delayMillis) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.POSTPONE;
    }

    @Override
    public void write(Encoder out) {
        message.write(out);
        out.signed(delayMillis);
    }

    public static Postpone read(Decoder in) {
        return new Postpone(Held.read(in), (int) in.signed());
    }
}
