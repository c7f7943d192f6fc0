package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import java.util.List;

/**
 * Takes messages on loan, one at least. If there is none, it waits as a consumer does, and is answered with the first that come. Each
 * message precedes the answer as an enclosure.
 *
 * @param maxWeight no further message is taken once they weigh this much
 * @param attempt if not empty, a repeat within the queue's deduplication window gets the same loans, while they all run
 */
public record Borrow(QueueRef queue, int maxCount, long maxWeight, long loanMillis, long waitMillis, String attempt)
        implements Request<Borrow.Result> {

    public record Loan(LoanId id, long arrivalMillis, long firstLentMillis) {}

    /** One loan for each enclosure, in their order. */
    public record Result(List<Loan> loans) implements Reply {
        @Override
        public long fingerprint() {
            long sum = 0;
            for (Loan loan : loans) {
                sum = 31 * (31 * (sum + 1) + loan.id().offset()) + loan.id().returns();
            }
            return sum;
        }
    }

    @Override
    public Kind kind() {
        return Kind.BORROW;
    }

    @Override
    public long weight() {
        return (long) queue.name().length() + attempt.length();
    }

    @Override
    public void write(Encoder out) {
        queue.write(out)
                .number(maxCount)
                .number(maxWeight)
                .number(loanMillis)
                .number(waitMillis)
                .text(attempt);
    }

    public static Borrow read(Decoder in) {
        return new Borrow(QueueRef.read(in), in.count(), in.number(), in.number(), in.number(), in.text());
    }
}
