package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;

/** Creates a queue, or checks that the existing one is the same. Answered by {@code QueueStatus}. */
public record DeclareQueue(String name, Access access, boolean durable, boolean autoDelete, Fields arguments)
        implements Command {
    /** An argument that records the selector of a subscription's binding, so that coming back with another is refused. */
    public static final String SUBSCRIPTION_SELECTOR = "x-subscription-selector";

    /** Starts the names of {@link Access#REPLIES} queues that need no permission, since nobody can choose or guess one. */
    public static final String REPLIES_PREFIX = "amq.rabbitmq.reply-to.";

    /** Starts the names of queues that only the broker may use. */
    public static final String MAILBOX_PREFIX = "amq.mailbox:";

    /** Stored by position. */
    public enum Access {
        SHARED,
        /** Others may only publish to it, and it ends with its client. */
        EXCLUSIVE,
        /** The same, but others may also ask whether it exists. */
        REPLIES,
        /** It has no name of its own, and serves one consumer of a stream. Only the engine makes one. */
        TAP
    }

    @Override
    public Kind kind() {
        return Kind.DECLARE_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name).choice(access).flag(durable).flag(autoDelete);
        arguments.write(out);
    }

    public static DeclareQueue read(Decoder in) {
        return new DeclareQueue(in.text(), in.choice(Access.values()), in.flag(), in.flag(), Fields.read(in));
    }
}
