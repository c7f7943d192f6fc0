package io.millrace.engine.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.AssignedView;
import io.millrace.store.Saved;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** A member of a group whose partitions the broker divides. */
final class AssignedMember extends Member implements AssignedView.Member {
    /** For a partition in a target, and again for one that is held. */
    static final int PARTITION_BYTES = 80;

    private Subscription subscription = Subscription.NONE;
    private int epoch;

    /** The one that it named in its last step. It still has that if the answer was lost. */
    private int previousEpoch;

    private List<PartitionId> target = List.of();

    /** What no other member may have, each with the epoch in which this one got it. */
    private final NavigableMap<PartitionId, Integer> held = new TreeMap<>();

    /** Those of them that it has been told to give up. */
    private final SortedSet<PartitionId> revoking = new TreeSet<>();

    private long revokeByMillis = Task.NEVER;

    AssignedMember(AssignedMembership membership, MemberRef ref, ClientInfo client) {
        super(membership, ref, client);
    }

    AssignedMember(AssignedMembership membership, Saved saved) {
        super(membership, saved);
        Decoder in = saved.state();
        this.subscription = Subscription.read(in);
        this.epoch = (int) in.signed();
        this.previousEpoch = (int) in.signed();
        this.target = in.list(PartitionId::read);
        for (int left = in.count(); left > 0; left--) {
            held.put(PartitionId.read(in), (int) in.signed());
        }
        revoking.addAll(in.list(PartitionId::read));
        this.revokeByMillis = in.number();
    }

    /** That of a newcomer. */
    static long weight(Subscribe request) {
        return weight(request.claim().member(), request.client())
                + request.change().applyTo(Subscription.NONE).weight();
    }

    @Override
    public int epoch() {
        return epoch;
    }

    @Override
    public Subscription subscription() {
        return subscription;
    }

    @Override
    public List<PartitionId> assigned() {
        return held.keySet().stream()
                .filter(partition -> !revoking.contains(partition))
                .toList();
    }

    @Override
    public List<PartitionId> target() {
        return target;
    }

    @Override
    public boolean isWaiting() {
        return false;
    }

    @Override
    public int sessionMillis() {
        Group group = membership().group();
        return subscription.isClassic()
                ? subscription.sessionMillis()
                : group.owner().tunable(group.name(), membership().type().label() + GroupRules.SESSION);
    }

    Set<PartitionId> held() {
        return held.keySet();
    }

    Set<PartitionId> revoking() {
        return revoking;
    }

    long revokeByMillis() {
        return revokeByMillis;
    }

    boolean hasReached(int targetEpoch) {
        return epoch == targetEpoch && revoking.isEmpty() && held.size() == target.size();
    }

    boolean isInTarget(PartitionId partition) {
        return Collections.binarySearch(target, partition) >= 0;
    }

    boolean hasHeldSince(PartitionId partition, int claimedEpoch) {
        Integer since = held.get(partition);
        return since != null && since <= claimedEpoch;
    }

    /** Whether it can go on although the answer that raised its epoch has not reached it. */
    boolean missedOnlyAnAnswer(Reconcile claim) {
        List<PartitionId> owned = claim.owned();
        return epoch > 0
                && claim.epoch() == previousEpoch
                && owned != null
                && held.keySet().containsAll(owned);
    }

    void subscribe(Subscription current) {
        markAlive();
        subscription = current;
        recount();
    }

    /** @param current sorted */
    void setTarget(List<PartitionId> current) {
        if (!current.equals(target)) {
            touch();
            target = current;
            recount();
        }
    }

    void setEpoch(int current, int previous) {
        markAlive();
        epoch = current;
        previousEpoch = previous;
    }

    void take(Collection<PartitionId> partitions) {
        touch();
        partitions.forEach(partition -> held.put(partition, epoch));
        recount();
    }

    void revoke(Collection<PartitionId> partitions, long nowMillis) {
        markAlive();
        revoking.addAll(partitions);
        revokeByMillis = nowMillis + Math.max(1, subscription.rebalanceMillis());
    }

    /** It no longer reads these, nor any other that it was to give up. */
    void release(Collection<PartitionId> partitions) {
        touch();
        partitions.forEach(held::remove);
        revoking.clear();
        revokeByMillis = Task.NEVER;
        recount();
    }

    @Override
    long ownWeight() {
        return subscription.weight() + (long) PARTITION_BYTES * (target.size() + held.size());
    }

    @Override
    protected int kind() {
        return Stored.ASSIGNED_MEMBER;
    }

    @Override
    void writeFields(Encoder out) {
        subscription.write(out);
        out.signed(epoch).signed(previousEpoch).list(target, PartitionId::write);
        out.list(held.entrySet(), (entry, to) -> {
            entry.getKey().write(to);
            to.signed(entry.getValue());
        });
        out.list(revoking, PartitionId::write).number(revokeByMillis);
    }
}
