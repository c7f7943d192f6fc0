package io.millrace.engine.view;

/**
 * What one queue holds, or several.
 *
 * @param bytes of the bodies that are ready, without those that are still in a stream
 * @param consumers those that stay for more than one request
 */
public record Depth(long ready, long unacknowledged, long delayed, long bytes, long consumers) {
    public static final Depth NONE = new Depth(0, 0, 0, 0, 0);

    public long messages() {
        return ready + unacknowledged + delayed;
    }

    public Depth plus(Depth other) {
        return new Depth(
                ready + other.ready,
                unacknowledged + other.unacknowledged,
                delayed + other.delayed,
                bytes + other.bytes,
                consumers + other.consumers);
    }
}
