package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

/** Removes a subscription, if there is one, with all that waits in its mailbox. */
public record RemoveSubscription(String topic, String id) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.REMOVE_SUBSCRIPTION;
    }

    @Override
    public void write(Encoder out) {
        out.text(topic).text(id);
    }

    public static RemoveSubscription read(Decoder in) {
        return new RemoveSubscription(in.text(), in.text());
    }
}
