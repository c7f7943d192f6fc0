package io.millrace.engine.meter;

import io.millrace.engine.view.Flow;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/** Keeps time for one engine's meters, and bounds their memory: only those that are awake hold more than their totals. */
public final class Meters {
    static final int MAX_AWAKE = 12_000;

    /** Beyond this many, a meter sleeps as soon as its rates are 0. */
    private static final int CROWD = 10_000;

    private static final int STEPS_IN_A_RATE = 2;

    /** The one that has been quiet for longest comes first. */
    private final Set<Meter> awake = new LinkedHashSet<>();

    private long nowMillis;
    private long step;

    public long nowMillis() {
        return nowMillis;
    }

    public void advanceTo(long millis) {
        nowMillis = Math.max(nowMillis, millis);
        if (nowMillis / Flow.STEP_MILLIS != step) {
            step = nowMillis / Flow.STEP_MILLIS;
            putQuietToSleep();
        }
    }

    long step() {
        return step;
    }

    boolean hasRoom() {
        return awake.size() < MAX_AWAKE;
    }

    /** Call it at a meter's first count in each step. */
    void onActive(Meter meter) {
        awake.remove(meter);
        awake.add(meter);
    }

    private void putQuietToSleep() {
        for (Iterator<Meter> all = awake.iterator(); all.hasNext(); ) {
            Meter meter = all.next();
            if (step - meter.lastStep() <= (awake.size() > CROWD ? STEPS_IN_A_RATE : Flow.STEPS)) {
                return;
            }
            meter.sleep();
            all.remove();
        }
    }
}
