package io.millrace.engine.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The figures of one virtual host. What it returns never changes, and may outlive the query. */
public interface HostFigures {
    /** The engine's time, which here goes on between batches. */
    long nowMillis();

    Traffic traffic();

    /** Of a queue or a stream; empty if there is neither. */
    Traffic queueTraffic(String name);

    /** The recent steps in which anything happened, oldest first. The last may still be running. */
    List<Flow> flows();

    /** The same for a queue or a stream. A queue on a stream has that stream's appends as its arrivals. */
    List<Flow> flows(String name);

    /** In no order. */
    List<String> queueNames();

    @Nullable
    Depth depth(String queue);

    /** It reads the first message of each priority. */
    @Nullable
    QueueFigures queue(String name);
}
