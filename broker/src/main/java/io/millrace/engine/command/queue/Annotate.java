package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Says what went wrong with a message that is still in its queue, in whatever state. */
public record Annotate(String queue, Ref ref, String error) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.ANNOTATE;
    }

    @Override
    public void write(Encoder out) {
        ref.write(out.text(queue));
        out.text(error);
    }

    public static Annotate read(Decoder in) {
        return new Annotate(in.text(), Ref.read(in), in.text());
    }
}
