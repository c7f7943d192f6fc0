package io.millrace.engine.view;

import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.StreamRules;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One virtual host, and the cluster around it. */
public interface HostView {
    /** The time of the last batch. */
    long timeMillis();

    /** The index of the last batch. */
    long appliedIndex();

    /** The cluster's members, by rising id. */
    List<? extends NodeView> nodes();

    /** The one node that keeps time for whatever has this name, or null while none has announced itself. */
    @Nullable
    NodeView coordinator(String name);

    SharedQueuesView sharedQueues();

    DeclarationsView declarations();

    StreamRules streamRules();

    /** Those that clients have set, which go before the rules'. The map never changes. */
    SortedMap<String, String> streamDefaults();

    /** In the order of their names. */
    Collection<? extends StreamView> streams();

    @Nullable
    StreamView stream(StreamRef stream);

    default @Nullable PartitionView partition(PartitionRef partition) {
        StreamView stream = stream(partition.stream());
        return stream == null ? null : stream.partition(partition.index());
    }

    /** Null if there is no such queue. */
    @Nullable
    QueueSummary summarise(String queue);

    /** Null if there is no such queue. */
    @Nullable
    QueueContents contents(String queue);

    /** The names of the queues that may hold a dead letter, in order. */
    List<String> queuesWithDeadLetters();

    /** Whether something other than a stream has this name. */
    boolean isNameTaken(String name);

    /** In the order of their names. */
    Collection<? extends TransactorView> transactors();

    @Nullable
    TransactorView transactor(String name);

    GroupsView groups();

    SharesView shares();

    TopicsView topics();

    HostFigures figures();
}
