package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Names one loan of a queue's message, so that a late settlement can be told from that of a later loan.
 *
 * @param returns how often the message had been returned before
 */
public record LoanId(int level, long offset, int returns) {
    public Encoder write(Encoder out) {
        return out.number(level).number(offset).number(returns);
    }

    public static LoanId read(Decoder in) {
        return new LoanId(in.count(), in.number(), in.count());
    }
}
