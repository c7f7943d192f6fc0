package io.millrace.engine.meter;

import io.millrace.engine.view.Arrivals;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.Times;
import org.jspecify.annotations.Nullable;

/** A queue's counts and, while it is awake, the times from which queueing theory can reason. */
public final class QueueMeter extends Meter {
    private static final long MIN_SILENCE_MILLIS = 10_000;
    /** False for the queue of a stream's consumer, whose messages the host has counted as appended. */
    private final boolean holdsOriginals;

    private @Nullable Window gaps;
    private @Nullable Window waits;
    private @Nullable Window services;
    private long lastDemandMillis;

    public QueueMeter(Meter host, boolean holdsOriginals) {
        super(host);
        this.holdsOriginals = holdsOriginals;
    }

    public void onArrival(long nowMillis) {
        if (holdsOriginals) {
            add(Count.ARRIVED);
            onDemand(nowMillis);
        }
    }

    public void onReturn(long nowMillis) {
        add(Count.RETURNED);
        onDemand(nowMillis);
    }

    public void onLeaving(long messages) {
        if (holdsOriginals && messages > 0) {
            add(Count.LEFT, messages);
        }
    }

    public void onDelivery(boolean pushed, boolean settledOnSend, boolean redelivered) {
        if (pushed) {
            add(settledOnSend ? Count.DELIVERED_NO_ACK : Count.DELIVERED);
        } else {
            add(settledOnSend ? Count.GOT_NO_ACK : Count.GOT);
        }
        if (redelivered) {
            add(Count.REDELIVERED);
        }
    }

    public void addWait(long nowMillis, long millis) {
        waits = with(waits, nowMillis, millis);
    }

    public void addService(long nowMillis, long millis) {
        services = with(services, nowMillis, millis);
    }

    public @Nullable Times waits() {
        return waits == null ? null : waits.all().times();
    }

    public @Nullable Times services() {
        return services == null ? null : services.all().times();
    }

    public Arrivals arrivals(long nowMillis) {
        Sample all = gaps == null ? null : gaps.all();
        if (all == null || all.count() == 0) {
            return Arrivals.NONE;
        }
        // A silence that is longer than all the arrivals took means that they were one burst, and are over.
        boolean isOver =
                nowMillis - lastDemandMillis > Math.max(MIN_SILENCE_MILLIS, lastDemandMillis - all.sinceMillis());
        return isOver
                ? Arrivals.NONE
                : new Arrivals(
                        all.count(), nowMillis - all.sinceMillis(), all.times().variation());
    }

    @Override
    void sleep() {
        super.sleep();
        gaps = null;
        waits = null;
        services = null;
    }

    private void onDemand(long nowMillis) {
        if (gaps != null) {
            gaps.add(nowMillis, nowMillis - lastDemandMillis);
        } else if (isAwake()) {
            gaps = new Window(nowMillis);
        }
        lastDemandMillis = nowMillis;
    }

    private @Nullable Window with(@Nullable Window window, long nowMillis, long millis) {
        if (!isAwake()) {
            return null;
        }
        Window open = window == null ? new Window(nowMillis) : window;
        open.add(nowMillis, millis);
        return open;
    }
}
