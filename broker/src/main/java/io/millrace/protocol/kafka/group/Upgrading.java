package io.millrace.protocol.kafka.group;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.group.UpgradeGroup;
import io.millrace.engine.view.ClassicView;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MembershipView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.Errors;

/** Turns a classic group that has members into one of the consumer protocol, for the first who joins it in that. */
final class Upgrading {
    private record Seen(String memberId, byte[] metadata, byte[] assignment) {}

    private final ApiCall call;
    private final String name;
    private int generation;

    Upgrading(ApiCall call, String name) {
        this.call = call;
        this.name = name;
    }

    /** Does nothing to a group of another kind. */
    CompletableFuture<?> carryOut() {
        return Coordination.ask(call, this::look)
                .thenCompose(members -> members.isEmpty() ? CompletableFuture.completedFuture(null) : upgrade(members));
    }

    private CompletableFuture<?> upgrade(List<Seen> members) {
        return call.caller()
                .read(() -> partitionsOf(members))
                .thenCompose(named -> call.caller().query(host -> request(host, named)))
                .thenCompose(request -> KafkaErrors.outcome(call.caller().call(request)))
                .thenAccept(outcome -> {
                    if (outcome.isFailure()) {
                        throw outcome.is(Errors.REBALANCE_IN_PROGRESS) ? notYet() : outcome.exception();
                    }
                });
    }

    private List<Seen> look(HostView host) {
        GroupView group = Coordination.find(call, host, name);
        if (group == null
                || !(group.membership() instanceof ClassicView classic)
                || classic.state() == MembershipView.State.EMPTY) {
            return List.of();
        }
        if (classic.admitted().stream().anyMatch(member -> member.offer().streams() == null)) {
            throw never();
        }
        if (classic.state() != MembershipView.State.STABLE) {
            throw notYet();
        }
        generation = classic.generation();
        return classic.admitted().stream()
                .map(member -> new Seen(
                        member.ref().id(),
                        requireNonNull(member.offer().metadata(classic.protocol())),
                        member.assignment()))
                .toList();
    }

    /** A cooperative member may still read a partition that the leader has taken from it, and has given to nobody yet. */
    private Map<String, List<TopicPartition>> partitionsOf(List<Seen> members) {
        Map<String, List<TopicPartition>> partitions = new LinkedHashMap<>();
        Set<TopicPartition> assigned = new HashSet<>();
        for (Seen member : members) {
            List<TopicPartition> own =
                    ConsumerMetadata.assigned(member.assignment()).orElseThrow(this::never);
            partitions.put(member.memberId(), new ArrayList<>(own));
            assigned.addAll(own);
        }
        for (Seen member : members) {
            ConsumerMetadata.owned(member.metadata()).orElseThrow(this::never).stream()
                    .filter(assigned::add)
                    .forEach(requireNonNull(partitions.get(member.memberId()))::add);
        }
        return partitions;
    }

    private UpgradeGroup request(HostView host, Map<String, List<TopicPartition>> partitions) {
        return new UpgradeGroup(
                name,
                generation,
                partitions.entrySet().stream()
                        .map(each -> new UpgradeGroup.Holding(
                                each.getKey(), ConsumerMetadata.resolve(host, each.getValue())))
                        .toList());
    }

    /** Clients try again after this error. */
    private ApiException notYet() {
        return Errors.COORDINATOR_LOAD_IN_PROGRESS.exception(
                "group '" + name + "' changes its protocol once it has rebalanced");
    }

    private ApiException never() {
        return Errors.GROUP_ID_NOT_FOUND.exception("group '" + name + "' has classic members that are not plain"
                + " consumers, or whose assignor passes data of its own; stop them all before one joins with the"
                + " consumer protocol");
    }
}
