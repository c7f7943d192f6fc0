package io.millrace.engine.command.queue;

import io.millrace.engine.command.Reply;
import io.millrace.message.Fields;
import java.util.SortedMap;

/**
 * What a queue has been told to be.
 *
 * @param arguments those in force
 * @param labels texts that it keeps for front ends, and that mean nothing to the engine
 */
public record QueueDefinition(
        QueueRef ref, long createdMillis, long changedMillis, Fields arguments, SortedMap<String, String> labels)
        implements Reply {

    public String name() {
        return ref.name();
    }

    @Override
    public long fingerprint() {
        return ref.uid() + 31 * ref.revision();
    }
}
