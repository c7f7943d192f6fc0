package io.millrace.engine.view;

/**
 * The consumers of a queue that acknowledge what they get.
 *
 * @param workers how many messages they have been seen to work on at once
 * @param busy how many of those workers had a message, on average over about ten seconds
 * @param prefetch how many messages they may hold together, which may be infinite
 * @param prefetched those that they hold and have not begun
 */
public record Workforce(int consumers, long workers, double busy, double prefetch, long prefetched) {
    public static final Workforce NONE = new Workforce(0, 0, 0, 0, 0);

    public Workforce plus(Workforce other) {
        return new Workforce(
                consumers + other.consumers,
                workers + other.workers,
                busy + other.busy,
                prefetch + other.prefetch,
                prefetched + other.prefetched);
    }
}
