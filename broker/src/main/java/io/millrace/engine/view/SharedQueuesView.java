package io.millrace.engine.view;

import io.millrace.engine.command.queue.QueueDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queues that no client owns. */
public interface SharedQueuesView {
    /**
     * A queue's messages. Each is counted once.
     *
     * @param out lent, or on a lease
     */
    record Counts(long waiting, long out, long delayed) {}

    /** In no order. */
    List<String> names();

    /** Those that send their dead letters straight to this queue, in no order. */
    List<String> deadLetterSources(String name);

    @Nullable
    QueueDefinition definition(String name);

    /** Only for a queue that has a definition. */
    Counts counts(String name);
}
