package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * The times that a message was dead-lettered from one queue for one reason. All but the count describe the first.
 *
 * @param first whether this was the message's first death of all
 * @param ttlMillis the time to live that the message lost by it, or {@link Envelope#NO_TTL}
 */
public record Death(
        String queue,
        Reason reason,
        long count,
        boolean first,
        long timeMillis,
        String exchange,
        List<String> routingKeys,
        long ttlMillis) {

    /** The header that holds what a worker has said went wrong. */
    public static final String ERROR_HEADER = "x-error";

    /** The header that says why a catch-all queue got a message. */
    public static final String CATCH_HEADER = "x-catch-all-cause";

    /** Stored by position. */
    public enum Reason {
        REJECTED,
        EXPIRED,
        OVERFLOW,
        DELIVERY_LIMIT
    }

    Death again() {
        return new Death(queue, reason, count + 1, first, timeMillis, exchange, routingKeys, ttlMillis);
    }

    void write(Encoder out) {
        out.text(queue).choice(reason).number(count).flag(first).number(timeMillis);
        out.text(exchange).texts(routingKeys).signed(ttlMillis);
    }

    static Death read(Decoder in) {
        return new Death(
                in.text(),
                in.choice(Reason.values()),
                in.number(),
                in.flag(),
                in.number(),
                in.text(),
                in.texts(),
                in.signed());
    }
}
