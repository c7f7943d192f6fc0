package io.millrace.engine.share;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.ForgetStreams;
import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.group.Group;
import io.millrace.engine.group.ReaderGroups;
import io.millrace.engine.queue.RangeLedger.Lease;
import io.millrace.engine.stream.Partition;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.stream.Streams;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.MembershipView;
import io.millrace.engine.view.SharesView;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The records of one virtual host's share groups. A client is named here by the id of its object. */
public final class Shares implements SharesView {
    private final Context context;
    private final long hostId;
    private final Streams streams;
    private final ReaderGroups groups;

    /** The groups in which a client has locks, and perhaps others. Which others never changes a result, so it is not saved. */
    private final Map<Long, SortedSet<String>> groupsOfClient = new HashMap<>();

    public Shares(Context context, long hostId, Streams streams, ReaderGroups groups) {
        this.context = context;
        this.hostId = hostId;
        this.streams = streams;
        this.groups = groups;
    }

    /** Call it once the groups are read. */
    public static void load(Context context, Restored restored, LongFunction<Shares> sharesOfHost) {
        context.store().load(Stored.SHARE_PARTITION, saved -> {
            SharePartition ledger = new SharePartition(context, saved, restored, sharesOfHost);
            ShareGroup group = ledger.group();
            group.add(ledger);
            ledger.leased(lease -> true)
                    .forEach(run -> sharesOfHost
                            .apply(group.hostId())
                            .noteLocks(requireNonNull(run.lease()).client(), group.name()));
        });
    }

    @Override
    public SharePolicy policy(String group) {
        Map<String, String> settings = groups.settings(group);
        return new SharePolicy(
                groups.tunable(group, SharePolicy.LOCK_DURATION),
                groups.tunable(group, SharePolicy.DELIVERY_LIMIT),
                groups.tunable(group, SharePolicy.LOCK_LIMIT),
                settings.getOrDefault(SharePolicy.ISOLATION, "").strip().equalsIgnoreCase("read_committed"),
                !settings.getOrDefault(SharePolicy.RENEWAL, "").strip().equalsIgnoreCase("false"));
    }

    @Override
    public boolean isMember(String name, String member) {
        Group group = groups.find(name);
        return group != null && membershipOf(group).type() == GroupType.SHARE && group.hasMember(member);
    }

    @Override
    public @Nullable Share find(String name, PartitionId partition) {
        return ledger(name, partition);
    }

    @Override
    public Collection<? extends Share> all(String name) {
        ShareGroup group = find(name);
        return group == null ? List.of() : group.all();
    }

    public Acquire.Result acquire(Acquire request, long client) {
        SharePolicy policy = policy(request.group());
        Acquisition acquisition = new Acquisition(request, policy, lease(request.member(), client, policy));
        if (isMember(request.group(), request.member())) {
            noteLocks(client, request.group());
            for (Acquire.Menu menu : request.menus()) {
                SharePartition ledger = ledger(request.group(), menu.partition());
                if (ledger != null) {
                    ledger.acquire(menu.batches(), acquisition);
                }
            }
        }
        return acquisition.result();
    }

    public Outcomes acknowledge(Acknowledge request, long client) {
        SharePolicy policy = policy(request.group());
        Lease renewed = lease(request.member(), client, policy);
        SortedMap<Integer, Refusal.Reason> refused = new TreeMap<>();
        for (int position = 0; position < request.parts().size(); position++) {
            Acknowledge.Part part = request.parts().get(position);
            SharePartition ledger = ledger(request.group(), part.partition());
            Refusal.Reason reason =
                    ledger == null ? whyNoLedger(part.partition()) : ledger.acknowledge(part.items(), renewed, policy);
            if (reason == null) {
                noteLocks(client, request.group());
            } else {
                refused.put(position, reason);
            }
        }
        ShareGroup group = find(request.group());
        if (group != null && request.releasesRest()) {
            group.endLeases(
                    lease -> lease.client() == client && lease.holder().equals(request.member()), Outcome.RETURN);
        }
        return new Outcomes(refused);
    }

    public Outcomes setStarts(SetStarts request) {
        String name = request.group();
        if (groups.find(name) != null || !request.replaces()) {
            require(name, request.replaces());
        }
        SortedMap<Integer, Refusal.Reason> refused = new TreeMap<>();
        SortedMap<PartitionId, SetStarts.Start> starts = new TreeMap<>();
        for (int position = 0; position < request.starts().size(); position++) {
            SetStarts.Start start = request.starts().get(position);
            Partition partition = streams.find(start.partition());
            if (partition == null) {
                refused.put(position, Refusal.Reason.NOT_FOUND);
            } else {
                starts.put(new PartitionId(partition.stream().id(), partition.index()), start);
            }
        }
        if (!starts.isEmpty()) {
            groups.requireRoom(
                    name,
                    ShareGroup.LEDGER_BYTES
                            * starts.keySet().stream()
                                    .filter(id -> ledger(name, id) == null)
                                    .count());
            groups.open(name, GroupType.SHARE).reviewLater();
            starts.forEach((id, start) -> setStart(open(name), id, start, request.replaces()));
        }
        return new Outcomes(refused);
    }

    public Outcomes forget(ForgetStreams request) {
        require(request.group(), true);
        SortedMap<Integer, Refusal.Reason> refused = new TreeMap<>();
        for (int position = 0; position < request.streams().size(); position++) {
            Stream stream = streams.find(StreamRef.named(request.streams().get(position)));
            if (stream == null || !open(request.group()).forget(stream.id())) {
                refused.put(position, Refusal.Reason.NOT_FOUND);
            }
        }
        return new Outcomes(refused);
    }

    /** A client that the broker has lost, because its node failed or stopped, costs no record its last delivery. */
    public void onClientClosed(long client, boolean lostByBroker) {
        for (String name : groupsOfClient.getOrDefault(client, Collections.emptySortedSet())) {
            ShareGroup group = find(name);
            if (group != null) {
                group.endLeases(lease -> lease.client() == client, lostByBroker ? Outcome.RESTORE : Outcome.RETURN);
            }
        }
        groupsOfClient.remove(client);
    }

    long hostId() {
        return hostId;
    }

    /** The ledgers of a share group that exists. */
    ShareGroup open(String name) {
        Group group = requireNonNull(groups.find(name));
        if (group.holdings() instanceof ShareGroup known) {
            return known;
        }
        ShareGroup created = new ShareGroup(this, group);
        group.adopt(created);
        return created;
    }

    private void setStart(ShareGroup group, PartitionId id, SetStarts.Start start, boolean replaces) {
        context.spendWork(1);
        if (replaces) {
            group.remove(id);
        }
        if (group.find(id) == null && start.offset() >= 0) {
            group.add(new SharePartition(context, group, streams.require(start.partition()), start.offset()));
        }
    }

    private void require(String name, boolean mustBeEmpty) {
        MembershipView membership = membershipOf(groups.require(name));
        if (membership.type() != GroupType.SHARE) {
            throw Refusal.Reason.UNKNOWN_GROUP.because("Group " + name + " is not a share group.");
        }
        if (mustBeEmpty && membership.state() != MembershipView.State.EMPTY) {
            throw Refusal.Reason.GROUP_IN_USE.because("group '" + name + "' has members");
        }
    }

    private @Nullable ShareGroup find(String name) {
        Group group = groups.find(name);
        return group != null && group.holdings() instanceof ShareGroup known ? known : null;
    }

    private @Nullable SharePartition ledger(String name, PartitionId partition) {
        ShareGroup group = find(name);
        return group == null ? null : group.find(partition);
    }

    private Refusal.Reason whyNoLedger(PartitionId partition) {
        Stream stream = streams.find(StreamRef.withId(partition.stream()));
        if (stream == null) {
            return Refusal.Reason.UNKNOWN_ID;
        }
        return stream.partition(partition.index()) == null ? Refusal.Reason.NOT_FOUND : Refusal.Reason.NOT_LOCKED;
    }

    private Lease lease(String member, long client, SharePolicy policy) {
        return new Lease(member, client, context.nowMillis() + policy.lockMillis());
    }

    private void noteLocks(long client, String group) {
        groupsOfClient.computeIfAbsent(client, absent -> new TreeSet<>()).add(group);
    }

    private static MembershipView membershipOf(GroupView group) {
        return group.membership();
    }
}
