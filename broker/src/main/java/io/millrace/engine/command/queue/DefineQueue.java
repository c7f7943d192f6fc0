package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import io.millrace.message.Fields;

/**
 * Makes a durable queue, unless there is one of that name, and answers with the definition of either.
 *
 * @param arguments of its declaration, which a later declaration must repeat
 * @param change applied only to a new queue
 */
public record DefineQueue(String name, Fields arguments, QueueChange change) implements Request<QueueDefinition> {
    @Override
    public Kind kind() {
        return Kind.DEFINE_QUEUE;
    }

    @Override
    public void write(Encoder out) {
        arguments.write(out.text(name));
        change.write(out);
    }

    public static DefineQueue read(Decoder in) {
        return new DefineQueue(in.text(), Fields.read(in), QueueChange.read(in));
    }
}
