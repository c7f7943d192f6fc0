package io.millrace.engine.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Holds work to a rate. Time in which none was done earns only a moment's credit, so a pause is not followed by a flood. */
final class Pace {
    /** Credit is counted in thousandths, so that a millisecond earns as many as a second earns whole ones. */
    private static final long ONE = 1_000;

    /** Each wake-up costs a write to the journal. */
    private static final long MIN_WAIT_MILLIS = 50;

    private static final long MAX_SAVED_MILLIS = 200;

    private final long perSecond;
    private long credit = ONE;
    private long asOfMillis;

    /** @param perSecond 0 for no limit */
    Pace(int perSecond, long nowMillis) {
        this.perSecond = perSecond;
        this.asOfMillis = nowMillis;
    }

    /** How long until the next piece of work may be done; 0 for now. */
    long waitMillis(long nowMillis) {
        long earned = Math.min(nowMillis - asOfMillis, ONE) * perSecond;
        credit = Math.min(credit + earned, ONE - 1 + Math.max(1, MAX_SAVED_MILLIS * perSecond));
        asOfMillis = nowMillis;
        return perSecond == 0 || credit >= ONE
                ? 0
                : Math.max(MIN_WAIT_MILLIS, (ONE - credit + perSecond - 1) / perSecond);
    }

    void spend() {
        credit = Math.max(0, credit - ONE);
    }

    void write(Encoder out) {
        out.number(credit).number(asOfMillis);
    }

    void read(Decoder in) {
        credit = in.number();
        asOfMillis = in.number();
    }
}
