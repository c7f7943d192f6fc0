package io.millrace.engine.meter;

import io.millrace.engine.view.Count;
import io.millrace.engine.view.Flow;
import io.millrace.engine.view.Traffic;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts what passes through a virtual host, or through one thing in it. */
public class Meter {
    private static final long[] NOTHING = {};

    private final Meters meters;
    private final @Nullable Meter host;
    private long[] totals = NOTHING;
    private @Nullable Trend trend;

    /** For a virtual host. */
    public Meter(Meters meters) {
        this.meters = meters;
        this.host = null;
    }

    /** For something whose counts are also its host's. */
    public Meter(Meter host) {
        this.meters = host.meters;
        this.host = host;
    }

    public final void add(Count count) {
        add(count, 1);
    }

    public final void add(Count count, long amount) {
        addWithoutHost(count, amount);
        if (host != null) {
            host.addWithoutHost(count, amount);
        }
    }

    public final void addWithoutHost(Count count, long amount) {
        if (trend == null || trend.step() != meters.step()) {
            beginStep();
        }
        if (count.slot() >= totals.length) {
            totals = Arrays.copyOf(totals, count.slot() + 1);
        }
        totals[count.slot()] += amount;
    }

    public final Traffic traffic() {
        if (totals.length == 0) {
            return Traffic.NONE;
        }
        return new Traffic(
                totals.clone(), trend == null ? new double[totals.length] : trend.rates(totals, meters.nowMillis()));
    }

    public final List<Flow> flows() {
        return trend == null ? List.of() : trend.flows(totals);
    }

    final boolean isAwake() {
        return trend != null;
    }

    final long lastStep() {
        return trend == null ? 0 : trend.step();
    }

    void sleep() {
        trend = null;
    }

    private void beginStep() {
        if (trend != null) {
            trend.moveTo(meters.step(), totals);
        } else if (host == null || meters.hasRoom()) {
            trend = new Trend(meters.step(), totals);
        } else {
            return;
        }
        meters.onActive(this);
    }
}
