package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Message;

/** If it asks for a confirm, it is answered by {@code Accepted} or {@code Rejected}. */
public record Publish(Message message, boolean returnIfUnroutable, boolean confirm) implements Command {
    @Override
    public Kind kind() {
        return Kind.PUBLISH;
    }

    @Override
    public void write(Encoder out) {
        message.write(out);
        out.flag(returnIfUnroutable).flag(confirm);
    }

    static Publish read(Decoder in) {
        return new Publish(Message.read(in), in.flag(), in.flag());
    }
}
