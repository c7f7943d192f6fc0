package io.millrace.engine.view;

/** The messages of one step of time, which starts at a multiple of its length. */
public record Flow(long startMillis, long arrived, long appended, long delivered, long completed, long left) {
    public static final long STEP_MILLIS = 5_000;

    /** How many finished steps are remembered. */
    public static final int STEPS = 120;

    public static Flow none(long startMillis) {
        return new Flow(startMillis, 0, 0, 0, 0, 0);
    }

    public Flow plus(Flow other) {
        return new Flow(
                startMillis,
                arrived + other.arrived,
                appended + other.appended,
                delivered + other.delivered,
                completed + other.completed,
                left + other.left);
    }
}
