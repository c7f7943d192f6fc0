package io.millrace.admin.figures;

import io.millrace.engine.view.Depth;
import java.util.List;

/** Adds up what queues hold, without reading any message. */
final class Tally {
    private long queues;
    private Depth depth = Depth.NONE;

    void addQueues(Survey survey, String host, List<String> names) {
        survey.eachDepth(host, names, one -> {
            queues++;
            depth = depth.plus(one);
        });
    }

    long queues() {
        return queues;
    }

    Depth depth() {
        return depth;
    }
}
