package io.millrace.node;

/**
 * Holds a submission back for the clients that the last one has just answered. They will send again in a moment, but not
 * all at once. If the first to do so started a round of Raft, the rest would wait for its end and need another, for ever
 * after. So this waits until as much is queued as was before, for one round's time at most. Where clients do not wait for
 * answers it gains nothing, runs into that limit, and is then tried less and less often.
 */
final class Linger {
    private static final long MAX_NANOS = 2_000_000;
    private static final int MAX_ROUNDS_TO_SKIP = 64;

    /** A round is worth its cost with this much. */
    private static final long ENOUGH_BYTES = 64 << 10;

    /** About one small command. */
    private static final long SLACK_BYTES = 100;

    private final TimeSource time;
    private long roundStartNanos;
    private long usualRoundNanos;
    private long endNanos;
    private long expectedBytes;
    private boolean holding;
    private int backOff;
    private int roundsToSkip;

    Linger(TimeSource time) {
        this.time = time;
    }

    /** Whether the next round may start with this much. If so, it is taken to have started. */
    boolean mayStart(long queuedBytes) {
        long now = time.monotonicNanos();
        boolean allAreBack = queuedBytes >= expectedBytes;
        if (!allAreBack && now - endNanos < 0) {
            holding = true;
            return false;
        }
        if (holding) {
            backOff = allAreBack ? backOff / 2 : Math.min(2 * backOff + 1, MAX_ROUNDS_TO_SKIP);
            roundsToSkip = allAreBack ? 0 : backOff / 2;
        }
        holding = false;
        expectedBytes = 0;
        roundStartNanos = now;
        return true;
    }

    /** A round has ended, and this much was in it or has come since. */
    void onRoundEnd(long queuedBytes) {
        long now = time.monotonicNanos();
        usualRoundNanos += (Math.min(now - roundStartNanos, MAX_NANOS) - usualRoundNanos) / 8;
        endNanos = now + usualRoundNanos;
        expectedBytes = roundsToSkip > 0 ? 0 : Math.min(queuedBytes - SLACK_BYTES, ENOUGH_BYTES);
        roundsToSkip = Math.max(0, roundsToSkip - 1);
    }

    /** How long it goes on holding; {@link Long#MAX_VALUE} if it does not. */
    long remainingNanos() {
        return holding ? Math.max(0, endNanos - time.monotonicNanos()) : Long.MAX_VALUE;
    }

    void cancel() {
        holding = false;
        expectedBytes = 0;
    }
}
