package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Deletes a topic, if there is one, with its exchange, its subscriptions and their mailboxes. */
public record DeleteTopic(String name) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.DELETE_TOPIC;
    }

    @Override
    public void write(Encoder out) {
        out.text(name);
    }

    public static DeleteTopic read(Decoder in) {
        return new DeleteTopic(in.text());
    }
}
