package io.millrace.engine.view;

import java.util.Arrays;

/** What has passed through something since this node started, and how fast in the last 5 to 10 seconds. It never changes. */
public final class Traffic {
    public static final Traffic NONE = new Traffic(new long[0], new double[0]);

    private final long[] totals;
    private final double[] rates;

    /** It keeps the arrays, which are of one length and in the order of {@link Count}. */
    public Traffic(long[] totals, double[] rates) {
        this.totals = totals;
        this.rates = rates;
    }

    public long total(Count... counts) {
        long sum = 0;
        for (Count count : counts) {
            sum += count.slot() < totals.length ? totals[count.slot()] : 0;
        }
        return sum;
    }

    /** Of these together, a second. */
    public double rate(Count... counts) {
        double sum = 0;
        for (Count count : counts) {
            sum += count.slot() < rates.length ? rates[count.slot()] : 0;
        }
        return sum;
    }

    public boolean isEmpty() {
        return totals.length == 0;
    }

    public Traffic plus(Traffic other) {
        int length = Math.max(totals.length, other.totals.length);
        Traffic sum = new Traffic(Arrays.copyOf(totals, length), Arrays.copyOf(rates, length));
        for (int i = 0; i < other.totals.length; i++) {
            sum.totals[i] += other.totals[i];
            sum.rates[i] += other.rates[i];
        }
        return sum;
    }
}
