package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import org.jspecify.annotations.Nullable;

/**
 * Changes a subscription, from the next message on.
 *
 * @param deadLetterQueue null to leave it as it is
 * @param confirms it is no longer pending
 */
public record ChangeSubscription(
        String topic,
        String id,
        Relabelling labels,
        @Nullable String deadLetterQueue,
        boolean confirms) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CHANGE_SUBSCRIPTION;
    }

    @Override
    public void write(Encoder out) {
        labels.write(out.text(topic).text(id));
        out.flag(deadLetterQueue != null);
        if (deadLetterQueue != null) {
            out.text(deadLetterQueue);
        }
        out.flag(confirms);
    }

    public static ChangeSubscription read(Decoder in) {
        return new ChangeSubscription(
                in.text(), in.text(), Relabelling.read(in), in.flag() ? in.text() : null, in.flag());
    }
}
