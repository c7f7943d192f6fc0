package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Ends leases of this session. Their numbers are never used again, so a late one cannot end another delivery.
 *
 * @param andEarlier also every earlier lease; with lease 0, all
 * @param staged it takes effect only at the next {@link Commit}
 */
public record Settle(long lease, boolean andEarlier, Outcome outcome, boolean staged) implements Command {
    @Override
    public Kind kind() {
        return Kind.SETTLE;
    }

    @Override
    public void write(Encoder out) {
        out.number(lease).flag(andEarlier).choice(outcome).flag(staged);
    }

    static Settle read(Decoder in) {
        return new Settle(in.number(), in.flag(), in.choice(Outcome.values()), in.flag());
    }
}
