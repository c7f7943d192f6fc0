package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import java.util.List;

/**
 * Ends loans, or sets the time that they have left.
 *
 * @param lenient a loan that has run out may still be finished while its message is in the queue, and renewed until the
 *     message is lent again
 */
public record SettleLoans(QueueRef queue, boolean lenient, List<Item> items) implements Request<SettleLoans.Result> {
    /** In place of a time: the message is done with. */
    public static final long FINISH = -1;

    private static final int ITEM_BYTES = 64;

    /** With no time left, the message is returned. */
    public record Item(LoanId loan, long leftMillis) {}

    public enum Fate {
        SETTLED,
        /** The loan has run out, and the message is still there. */
        LAPSED,
        /** The message has left the queue, or is on a session's lease. */
        GONE
    }

    /** One fate for each item. */
    public record Result(List<Fate> fates) implements Reply {
        @Override
        public long fingerprint() {
            long sum = 0;
            for (Fate fate : fates) {
                sum = 31 * sum + fate.name().hashCode();
            }
            return sum;
        }
    }

    @Override
    public Kind kind() {
        return Kind.SETTLE_LOANS;
    }

    @Override
    public long weight() {
        return queue.name().length() + (long) ITEM_BYTES * items.size();
    }

    @Override
    public void write(Encoder out) {
        queue.write(out)
                .flag(lenient)
                .list(items, (item, next) -> item.loan().write(next).signed(item.leftMillis()));
    }

    public static SettleLoans read(Decoder in) {
        return new SettleLoans(
                QueueRef.read(in), in.flag(), in.list(next -> new Item(LoanId.read(next), next.signed())));
    }
}
