package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;

/** Starts a consumer. Answered by {@code Done}, before its first delivery. */
public record Consume(String queue, String tag, boolean settleOnSend, boolean exclusive, Fields arguments)
        implements Command {
    /** The argument by which the returns of a consumer's messages are counted even if its queue counts none. */
    public static final String COUNT_RETURNS = "x-count-returns";

    /** The argument by which a consumer is refused if another of its queue has the same selector. */
    public static final String SOLE_SELECTOR = "x-sole-selector";

    @Override
    public Kind kind() {
        return Kind.CONSUME;
    }

    @Override
    public void write(Encoder out) {
        out.text(queue).text(tag).flag(settleOnSend).flag(exclusive);
        arguments.write(out);
    }

    static Consume read(Decoder in) {
        return new Consume(in.text(), in.text(), in.flag(), in.flag(), Fields.read(in));
    }
}
