package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.GROUP_FULL;
import static io.millrace.engine.command.Refusal.Reason.REBALANCING;

import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.group.UpgradeGroup;
import io.millrace.engine.view.MembershipView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Moves the members of a classic group into one whose partitions the broker divides. Their generation becomes their epoch. */
final class Upgrade {
    private Upgrade() {}

    static void carryOut(ReaderGroups groups, UpgradeGroup request) {
        String name = request.group();
        if (!(groups.require(name).membership() instanceof ClassicMembership classic)) {
            return;
        }
        List<ClassicMember> members = classic.admitted();
        Set<PartitionId> taken = new HashSet<>();
        Map<String, List<PartitionId>> holdings = new HashMap<>();
        for (UpgradeGroup.Holding holding : request.holdings()) {
            // A client has divided them, and may have given one out twice.
            holdings.put(
                    holding.memberId(),
                    holding.partitions().stream().filter(taken::add).sorted().toList());
        }
        if (classic.state() != MembershipView.State.STABLE
                || classic.generation() != request.generation()
                || !classic.tellsStreams()
                || !members.stream()
                        .allMatch(member -> holdings.containsKey(member.ref().id()))) {
            throw REBALANCING.because("group '" + name + "' is rebalancing");
        }
        if (members.size() >= groups.rules().limits().members(GroupType.CONSUMER)) {
            throw GROUP_FULL.because("group '" + name + "' has too many members for the consumer protocol");
        }
        groups.requireRoom(name, 2L * AssignedMember.PARTITION_BYTES * taken.size());
        groups.context().spendWork(taken.size());

        var successor =
                (AssignedMembership) groups.open(name, GroupType.CONSUMER).membership();
        for (ClassicMember member : members) {
            successor.inherit(
                    member,
                    Subscription.Change.of(member.offer()).applyTo(Subscription.NONE),
                    request.generation(),
                    holdings.getOrDefault(member.ref().id(), List.of()));
        }
    }
}
