package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;

/** Creates an exchange, or checks that the existing one is the same. Answered by {@code Done}. */
public record DeclareExchange(
        String name, String type, boolean durable, boolean autoDelete, boolean internal, Fields arguments)
        implements Command {
    @Override
    public Kind kind() {
        return Kind.DECLARE_EXCHANGE;
    }

    @Override
    public void write(Encoder out) {
        out.text(name).text(type).flag(durable).flag(autoDelete).flag(internal);
        arguments.write(out);
    }

    public static DeclareExchange read(Decoder in) {
        return new DeclareExchange(in.text(), in.text(), in.flag(), in.flag(), in.flag(), Fields.read(in));
    }
}
