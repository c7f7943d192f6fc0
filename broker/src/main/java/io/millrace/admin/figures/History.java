package io.millrace.admin.figures;

import io.millrace.engine.view.Flow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The last ten minutes, oldest first. */
record History(long stepMillis, List<Point> points) {
    /** The messages at the end of a step, and the rates during it. */
    record Point(long timeMillis, long messages, double arrived, double delivered, double completed) {}

    /**
     * Works back from the present, since the meters keep only what came and went.
     *
     * @param gain what a step added to the messages
     */
    static History of(List<Flow> flows, long nowMillis, long messagesNow, ToLongFunction<Flow> gain) {
        Map<Long, Flow> byStart = new HashMap<>();
        flows.forEach(flow -> byStart.merge(flow.startMillis(), flow, Flow::plus));
        double seconds = Flow.STEP_MILLIS / 1000.0;
        List<Point> points = new ArrayList<>();
        long messages = messagesNow;
        long start = nowMillis - nowMillis % Flow.STEP_MILLIS;
        for (int back = 0; back <= Flow.STEPS; back++, start -= Flow.STEP_MILLIS) {
            Flow flow = byStart.getOrDefault(start, Flow.none(start));
            if (back > 0) {
                points.add(new Point(
                        start + Flow.STEP_MILLIS,
                        Math.max(0, messages),
                        (double) (flow.arrived() + flow.appended()) / seconds,
                        (double) flow.delivered() / seconds,
                        (double) flow.completed() / seconds));
            }
            messages -= gain.applyAsLong(flow) - flow.left();
        }
        Collections.reverse(points);
        return new History(Flow.STEP_MILLIS, points);
    }
}
