package io.millrace.engine.group;

import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.PartitionId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves partitions between a group's members so that no two ever have the same. A member first gives up what is not in
 * its target. Only then does it reach the target's epoch, and from there it takes each partition once that is free.
 */
final class Handover {
    /** What one heartbeat changes. */
    record Step(int epoch, List<PartitionId> released, List<PartitionId> revoked, List<PartitionId> taken) {}

    /** All that some member holds. It is never walked. */
    private final Set<PartitionId> held = new HashSet<>();

    void onRestored(AssignedMember member) {
        held.addAll(member.held());
    }

    void onDeparture(AssignedMember member) {
        member.held().forEach(held::remove);
    }

    /**
     * Null if the member stays as it is.
     *
     * @param owned what it says that it reads, or null if it does not say
     */
    @Nullable
    Step next(AssignedMember member, @Nullable List<PartitionId> owned, int targetEpoch) {
        if (member.hasReached(targetEpoch) || readsAny(owned, member.revoking())) {
            return null;
        }
        List<PartitionId> revoked = member.assigned().stream()
                .filter(partition -> !member.isInTarget(partition))
                .toList();
        List<PartitionId> released = new ArrayList<>(member.revoking());
        if (readsAny(owned, new HashSet<>(revoked))) {
            return new Step(member.epoch(), released, revoked, List.of());
        }
        released.addAll(revoked);
        // The members of a share group need not wait for each other.
        Set<PartitionId> barred = member.membership().type() == GroupType.SHARE ? member.held() : held;
        List<PartitionId> taken = member.target().stream()
                .filter(partition ->
                        !barred.contains(partition) || member.revoking().contains(partition))
                .toList();
        boolean same = member.epoch() == targetEpoch && released.isEmpty() && taken.isEmpty();
        return same ? null : new Step(targetEpoch, released, List.of(), taken);
    }

    void apply(AssignedMember member, Step step, int claimedEpoch, long nowMillis) {
        release(member, step.released());
        if (step.epoch() != member.epoch()) {
            member.setEpoch(step.epoch(), claimedEpoch);
        }
        member.take(step.taken());
        held.addAll(step.taken());
        if (!step.revoked().isEmpty()) {
            member.revoke(step.revoked(), nowMillis);
        }
    }

    void release(AssignedMember member, List<PartitionId> partitions) {
        member.release(partitions);
        partitions.forEach(held::remove);
    }

    private static boolean readsAny(@Nullable List<PartitionId> owned, Set<PartitionId> partitions) {
        return !partitions.isEmpty() && (owned == null || owned.stream().anyMatch(partitions::contains));
    }
}
