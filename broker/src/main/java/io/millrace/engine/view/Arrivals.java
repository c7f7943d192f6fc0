package io.millrace.engine.view;

/**
 * The work that has lately come to a queue: new messages, and those that were returned for another try.
 *
 * @param variation of the gaps between them, as in {@link Times}
 */
public record Arrivals(long count, long spanMillis, double variation) {
    public static final Arrivals NONE = new Arrivals(0, 0, 1);

    public double perSecond() {
        return count * 1000.0 / Math.max(1, spanMillis);
    }
}
