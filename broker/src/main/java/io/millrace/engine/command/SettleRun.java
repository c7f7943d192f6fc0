package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;

/**
 * Ends those of the session's leases from {@code first} to {@code last} that it still holds. It has no answer.
 *
 * @param notes headers for the message to carry from now on; only a run of one lease has them
 */
public record SettleRun(long first, long last, Outcome outcome, Fields notes) implements Command {
    private static final Outcome[] OUTCOMES = Outcome.values();

    public static SettleRun all(Outcome outcome) {
        return new SettleRun(0, Long.MAX_VALUE, outcome, Fields.EMPTY);
    }

    @Override
    public Kind kind() {
        return Kind.SETTLE_RUN;
    }

    @Override
    public void write(Encoder out) {
        notes.write(out.number(first).number(last).choice(outcome));
    }

    static SettleRun read(Decoder in) {
        return new SettleRun(in.number(), in.number(), in.choice(OUTCOMES), Fields.read(in));
    }
}
