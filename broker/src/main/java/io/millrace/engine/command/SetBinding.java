package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;

/** Adds or removes a binding from an exchange to a queue or to another exchange. Answered by {@code Done}. */
public record SetBinding(
        boolean present, String source, String destination, boolean toExchange, String key, Fields arguments)
        implements Command {
    @Override
    public Kind kind() {
        return Kind.SET_BINDING;
    }

    @Override
    public void write(Encoder out) {
        out.flag(present).text(source).text(destination).flag(toExchange).text(key);
        arguments.write(out);
    }

    public static SetBinding read(Decoder in) {
        return new SetBinding(in.flag(), in.text(), in.text(), in.flag(), in.text(), Fields.read(in));
    }
}
