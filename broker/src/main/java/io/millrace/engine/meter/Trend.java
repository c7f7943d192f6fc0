package io.millrace.engine.meter;

import io.millrace.engine.view.Count;
import io.millrace.engine.view.Flow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How a meter's totals have grown. It works only at the first count of a step, and keeps nothing for a quiet one. */
final class Trend {
    private static final Count[][] COLUMNS = {
        {Count.ARRIVED},
        {Count.APPENDED},
        {Count.DELIVERED, Count.DELIVERED_NO_ACK, Count.GOT, Count.GOT_NO_ACK},
        {Count.ACKED, Count.DELIVERED_NO_ACK, Count.GOT_NO_ACK},
        {Count.LEFT}
    };
    private static final int ROW = 1 + COLUMNS.length;
    private static final int[] NO_ROWS = {};

    private final long firstStep;
    private long step;

    /** The totals when its step began, and when the one before did. */
    private long[] atStep;

    private long[] atStepBefore;

    /** For each finished step, oldest first: its distance from the first step, and then the columns. */
    private int[] rows = NO_ROWS;

    Trend(long step, long[] totals) {
        this.firstStep = step;
        this.step = step;
        this.atStep = totals.clone();
        this.atStepBefore = atStep;
    }

    /** That of the last count. */
    long step() {
        return step;
    }

    void moveTo(long nextStep, long[] totals) {
        int from = 0;
        while (from < rows.length && firstStep + rows[from] < nextStep - Flow.STEPS) {
            from += ROW;
        }
        rows = withRunningStep(from, totals);
        long[] atNextStep = totals.clone();
        atStepBefore = nextStep == step + 1 ? atStep : atNextStep;
        atStep = atNextStep;
        step = nextStep;
    }

    /** Over the running step and the one before. */
    double[] rates(long[] totals, long nowMillis) {
        long fromStep = nowMillis / Flow.STEP_MILLIS - 1;
        long[] before = fromStep < step ? atStepBefore : fromStep == step ? atStep : totals;
        double[] rates = new double[totals.length];
        for (int i = 0; i < rates.length; i++) {
            rates[i] = (totals[i] - at(before, i)) * 1000.0 / (nowMillis - fromStep * Flow.STEP_MILLIS);
        }
        return rates;
    }

    List<Flow> flows(long[] totals) {
        int[] all = withRunningStep(0, totals);
        List<Flow> flows = new ArrayList<>(all.length / ROW);
        for (int i = 0; i < all.length; i += ROW) {
            long startMillis = (firstStep + all[i]) * Flow.STEP_MILLIS;
            flows.add(new Flow(startMillis, all[i + 1], all[i + 2], all[i + 3], all[i + 4], all[i + 5]));
        }
        return flows;
    }

    private int[] withRunningStep(int from, long[] totals) {
        int[] longer = Arrays.copyOfRange(rows, from, rows.length + ROW);
        int next = longer.length - ROW;
        longer[next++] = (int) (step - firstStep);
        for (Count[] column : COLUMNS) {
            long sum = 0;
            for (Count count : column) {
                sum += at(totals, count.slot()) - at(atStep, count.slot());
            }
            longer[next++] = (int) Math.min(sum, Integer.MAX_VALUE);
        }
        return longer;
    }

    private static long at(long[] totals, int index) {
        return index < totals.length ? totals[index] : 0;
    }
}
