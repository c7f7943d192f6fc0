package io.millrace.engine.view;

import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.command.group.Subscription;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group whose partitions the broker divides. */
public interface AssignedView extends MembershipView {
    interface Member extends MemberView {
        /** The epoch of a static member that has left, and means to return. */
        int AWAY = -2;

        long id();

        int epoch();

        Subscription subscription();

        /** What it may read now, sorted. */
        List<PartitionId> assigned();

        /** What it should read in the end, sorted. The list never changes. */
        List<PartitionId> target();
    }

    record Extent(long stream, int partitions) {}

    long id();

    /** It rises whenever the partitions must be divided anew. */
    int epoch();

    /** The epoch for which they last were. */
    int targetEpoch();

    /** As the last {@link SetTargets} had it; the assignor likewise. */
    long streamsHash();

    String assignor();

    @Override
    Collection<? extends Member> sessions();

    /** The streams that members subscribe to by name. They are the same whoever asks, since one member divides them for all. */
    Map<String, Extent> namedStreams();

    /** Refuses one who is no member, or has missed an epoch. */
    Member check(Reconcile claim);

    /** The answer to a request that would change nothing, or else null. */
    Reconcile.@Nullable Result answerIfSettled(Reconcile request);

    /** A number that changes with the epoch, and whenever a stream comes, grows or goes. It means something only on this node. */
    long circumstances();

    /** Whether the targets are known to fit the present circumstances. This node's readers note that; it is no part of the state. */
    boolean isReviewed();

    void noteReviewed(long circumstances);
}
