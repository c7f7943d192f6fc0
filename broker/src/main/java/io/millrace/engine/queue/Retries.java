package io.millrace.engine.queue;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Arguments;
import io.millrace.message.Delay;
import java.util.List;

/**
 * What a queue does with a message that is returned.
 *
 * @param counted whether returns are counted, although there may be no limit
 * @param limit a message that is returned more often is poison
 * @param delayMillis the wait after the first return
 */
record Retries(boolean counted, long limit, Poison poison, long delayMillis, double multiplier, long maxDelayMillis) {
    private static final int QUORUM_LIMIT = 20;
    private static final long USUAL_MAX_DELAY_MILLIS = 3_600_000;

    enum Poison {
        DEAD_LETTER,
        DROP,
        PAUSE
    }

    /** What becomes of a message whose lease has ended. */
    enum Fate {
        ACCEPTED,
        REJECTED,
        POISON,
        AGAIN
    }

    /** @param returns this one included */
    static Fate fate(Outcome outcome, int returns, long limit) {
        return switch (outcome) {
            case ACCEPT -> Fate.ACCEPTED;
            case REJECT -> Fate.REJECTED;
            case RETURN, RELEASE -> returns > limit ? Fate.POISON : Fate.AGAIN;
            case RESTORE -> Fate.AGAIN;
        };
    }

    static int oneMore(int returns) {
        return Math.min(returns, Integer.MAX_VALUE - 1) + 1;
    }

    static Retries of(Arguments arguments, boolean quorum) {
        long limit = arguments.integer(
                "x-delivery-limit", Long.MIN_VALUE, QueueOptions.UNLIMITED, quorum ? QUORUM_LIMIT : -1);
        long delayMillis = arguments.integer("x-retry-delay", 0, Delay.MAX_MILLIS, 0);
        for (String name : List.of("x-retry-multiplier", "x-retry-max-delay")) {
            if (arguments.has(name) && !arguments.has("x-retry-delay")) {
                throw arguments.invalid(name, "it needs x-retry-delay");
            }
        }
        return new Retries(
                quorum || limit >= 0 || delayMillis > 0,
                limit < 0 ? QueueOptions.UNLIMITED : limit,
                arguments.choice("x-poison-action", Poison.values()),
                delayMillis,
                arguments.decimal("x-retry-multiplier", 1, 1_000, 2),
                arguments.integer(
                        "x-retry-max-delay", 0, Delay.MAX_MILLIS, Math.max(delayMillis, USUAL_MAX_DELAY_MILLIS)));
    }

    /** The wait after this many returns. */
    long backOffMillis(int returns) {
        return delayMillis == 0
                ? 0
                : (long) Math.min((double) maxDelayMillis, delayMillis * StrictMath.pow(multiplier, returns - 1.0));
    }
}
