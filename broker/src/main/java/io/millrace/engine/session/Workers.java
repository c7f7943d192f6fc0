package io.millrace.engine.session;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.view.Workforce;
import org.jspecify.annotations.Nullable;

/**
 * Infers what a consumer does with the messages that it holds. It is taken to begin them in order, each when one of its
 * workers is free. It has one worker until it settles a message that none could have begun. No command depends on this.
 */
final class Workers {
    private static final double AVERAGING_MILLIS = 10_000;

    /** Now and then it is credited with a worker less, so that one stray settlement does not count for ever. */
    private static final int SETTLEMENTS_PER_DOUBT = 256;

    private final long sinceMillis;
    private int count = 1;
    private int busy;
    private int sinceProof;

    /** The leases that it has not begun, chained through {@link Lease#behind}. */
    private @Nullable Lease first;

    private @Nullable Lease last;
    private int prefetched;

    private double averageBusy;
    private long averagedMillis;

    Workers(long nowMillis) {
        this.sinceMillis = nowMillis;
        this.averagedMillis = nowMillis;
    }

    void onDelivery(Lease lease, long nowMillis) {
        average(nowMillis);
        if (last == null) {
            first = lease;
        } else {
            last.behind = lease;
        }
        last = lease;
        prefetched++;
        occupyFree(nowMillis);
    }

    void onEnd(Lease lease, Outcome outcome, long nowMillis) {
        average(nowMillis);
        if (!lease.isBegun()) {
            while (first != null && !lease.isBegun()) {
                begin(first, first.deliveredMillis());
            }
            count = outcome == Outcome.ACCEPT ? Math.max(count, busy) : count;
            sinceProof = 0;
        } else if (count > 1 && ++sinceProof / count >= SETTLEMENTS_PER_DOUBT) {
            count -= 1 + count / 8;
            sinceProof = 0;
        }
        busy--;
        occupyFree(nowMillis);
    }

    /** @param prefetch how many messages it may hold */
    Workforce workforce(double prefetch, long nowMillis) {
        long atMillis = Math.max(nowMillis, averagedMillis);
        double weight = -Math.expm1((double) (sinceMillis - atMillis) / AVERAGING_MILLIS);
        double mean = weight == 0 ? busy : averageAt(atMillis) / weight;
        return new Workforce(1, count, Math.min(mean, count), prefetch, prefetched);
    }

    private void occupyFree(long nowMillis) {
        while (first != null && busy < count) {
            begin(first, nowMillis);
        }
    }

    private void begin(Lease head, long atMillis) {
        first = head.behind;
        last = first == null ? null : last;
        head.behind = null;
        head.begin(atMillis);
        prefetched--;
        busy++;
    }

    private void average(long nowMillis) {
        if (nowMillis > averagedMillis) {
            averageBusy = averageAt(nowMillis);
            averagedMillis = nowMillis;
        }
    }

    private double averageAt(long millis) {
        return busy + (averageBusy - busy) * Math.exp((double) (averagedMillis - millis) / AVERAGING_MILLIS);
    }
}
