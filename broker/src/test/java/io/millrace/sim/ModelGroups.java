package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.GroupRequest;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.MemberView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** No two members are told to read the same, and a group's offsets are those that were last committed. */
final class ModelGroups {
    /** One group of each type, named for it. */
    static final List<String> NAMES = List.of(GroupType.CLASSIC.label(), GroupType.CONSUMER.label());

    /** @param generation 0 in a group that has none */
    private record Told(int generation, Set<?> work) {}

    private record Key(String group, PartitionId partition) {}

    private record Pending(Key key, Offset offset, long sentStep, ModelTransaction transaction) {}

    private record Committed(Offset offset, long millis) {}

    private final Function<PartitionRef, PartitionId> partitionIds;
    private final ModelTransactions transactions;
    private final Map<String, Told> byMember = new HashMap<>();
    private final Map<Key, Committed> offsets = new HashMap<>();
    private final List<Pending> pending = new ArrayList<>();
    private int generation;

    /** @param partitionIds null for one that does not exist */
    ModelGroups(Function<PartitionRef, PartitionId> partitionIds, ModelTransactions transactions) {
        this.partitionIds = partitionIds;
        this.transactions = transactions;
    }

    void apply(GroupRequest<?> request, Reply reply, StreamModel.Moment now) {
        if (reply instanceof Refusal) {
            return;
        }
        if (reply instanceof JoinGroup.Result joined && !joined.isOnlyId()) {
            generation = joined.generation();
        } else if (request instanceof SyncGroup sync) {
            check(sync.generation() == generation, "a member got work for a generation that is over", sync, generation);
            Set<Integer> shares = BitSet.valueOf(((SyncGroup.Result) reply).assignment()).stream()
                    .boxed()
                    .collect(Collectors.toSet());
            Told before = byMember.put(sync.member().id(), new Told(generation, shares));
            check(
                    before == null
                            || before.generation() != generation
                            || before.work().equals(shares),
                    "a member's work changed within a generation",
                    sync);
        } else if (request instanceof Reconcile claim) {
            Set<Object> reading = new HashSet<>(claim.owned());
            reading.retainAll(byMember.getOrDefault(claim.member().id(), new Told(0, Set.of()))
                    .work());
            reading.addAll(Objects.requireNonNullElse(((Reconcile.Result) reply).assignment(), List.of()));
            byMember.put(claim.member().id(), new Told(0, reading));
        } else if (request instanceof LeaveGroup leave && leave.returning()) {
            leave.members().forEach(member -> byMember.remove(member.id()));
        } else if (request instanceof CommitOffsets commit) {
            commit(commit, reply, now);
        } else if (request instanceof DeleteOffsets delete
                && ((Outcomes) reply).refusedByPosition().isEmpty()) {
            delete.partitions()
                    .forEach(partition -> forget(new Key(delete.group(), partitionIds.apply(partition))::equals));
        } else if (request instanceof DeleteGroup) {
            forget(key -> key.group().equals(request.group()));
        }
    }

    /** Call it after each step, which may have ended transactions. */
    void settle(StreamModel.Moment now) {
        for (Pending each : List.copyOf(pending)) {
            if (!each.transaction().isOpen()
                    && pending.remove(each)
                    && each.transaction().isCommitted()) {
                store(each.key(), each.offset(), each.sentStep(), now);
            }
        }
    }

    /** The engine's word is taken for who is still a member. */
    void judge(HostView host) {
        for (GroupView group : host.groups().all()) {
            Set<Object> taken = new HashSet<>();
            for (MemberView member : group.membership().sessions()) {
                Told told = byMember.getOrDefault(member.ref().id(), new Told(0, Set.of()));
                told.work()
                        .forEach(share -> check(
                                taken.add(List.of(told.generation(), share)),
                                "two members read the same",
                                group.name(),
                                share));
            }
            group.forEachOffset((partition, offset) -> check(
                    offsets.containsKey(new Key(group.name(), partition)), "an offset was never committed", offset));
        }
        offsets.keySet().removeIf(key -> host.stream(StreamRef.withId(key.partition().stream())) == null);
        offsets.forEach((key, committed) -> {
            GroupView group = host.groups().find(key.group());
            Offset found = group == null ? null : group.offset(key.partition());
            boolean mayHaveExpired = host.timeMillis() - committed.millis()
                    >= host.groups().rules().retentionMillis();
            check(
                    found == null ? mayHaveExpired : found.equals(committed.offset()),
                    "a committed offset is lost",
                    key,
                    committed,
                    found);
        });
    }

    /** Each has one item. */
    private void commit(CommitOffsets request, Reply reply, StreamModel.Moment now) {
        CommitOffsets.Item item = request.items().get(0);
        Key key = new Key(request.group(), partitionIds.apply(item.partition()));
        check(
                (key.partition() != null)
                        == ((Outcomes) reply).refusedByPosition().isEmpty(),
                "a partition is lost or invented",
                request);
        if (key.partition() == null) {
            return;
        }
        check(
                request.epoch() < 0
                        || !request.group().equals(GroupType.CLASSIC.label())
                        || request.epoch() == generation,
                "a member of an old generation committed",
                request);
        if (request.transaction() == null) {
            store(key, item.offset(), now.step(), now);
        } else {
            ModelTransaction transaction = transactions.join(
                    request.transaction().name(), request.transaction().producer(), reply, now);
            pending.add(new Pending(key, item.offset(), now.step(), transaction));
        }
    }

    /** Of two commits the one that was sent later wins. */
    private void store(Key key, Offset offset, long sentStep, StreamModel.Moment now) {
        offsets.put(key, new Committed(offset, now.millis()));
        pending.removeIf(other -> other.key().equals(key) && other.sentStep() < sentStep);
    }

    private void forget(Predicate<Key> isDeleted) {
        offsets.keySet().removeIf(isDeleted);
        pending.removeIf(each -> isDeleted.test(each.key()));
    }
}
