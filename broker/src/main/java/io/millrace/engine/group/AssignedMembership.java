package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.FENCED_INSTANCE;
import static io.millrace.engine.command.Refusal.Reason.FENCED_MEMBER;
import static io.millrace.engine.command.Refusal.Reason.STALE_MEMBER;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_GROUP;
import static io.millrace.engine.command.Refusal.Reason.UNRELEASED_INSTANCE;
import static io.millrace.engine.command.Refusal.Reason.WRONG_GENERATION;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.AssignedView;
import io.millrace.store.Saved;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group whose partitions the broker divides (KIP-848). A change of members raises the group's epoch; the coordinator
 * then brings targets for that epoch; and each member moves toward its own, heartbeat by heartbeat.
 */
final class AssignedMembership extends Membership<AssignedMember> implements AssignedView {
    private final GroupType type;
    private final Handover handover = new Handover();
    private int epoch = 1;
    private int targetEpoch = 1;
    private long streamsHash;
    private String assignor = "";

    /** Only queries use it. */
    private long reviewed = -1;

    AssignedMembership(Context context, Group group, GroupType type) {
        super(context, group);
        this.type = type;
    }

    AssignedMembership(Context context, Saved saved, Restored restored) {
        super(context, saved, restored);
        Decoder in = saved.state();
        this.type = in.choice(GroupType.values());
        this.epoch = (int) in.signed();
        this.targetEpoch = (int) in.signed();
        this.streamsHash = in.number();
        this.assignor = in.text();
    }

    @Override
    public GroupType type() {
        return type;
    }

    @Override
    public State state() {
        if (sessions().isEmpty()) {
            return State.EMPTY;
        }
        if (type == GroupType.SHARE) {
            return State.STABLE;
        }
        if (targetEpoch != epoch) {
            return State.ASSIGNING;
        }
        return sessions().stream().allMatch(member -> member.hasReached(epoch)) ? State.STABLE : State.RECONCILING;
    }

    @Override
    public String protocolType() {
        return type.label();
    }

    @Override
    public int epoch() {
        return epoch;
    }

    @Override
    public int targetEpoch() {
        return targetEpoch;
    }

    @Override
    public long streamsHash() {
        return streamsHash;
    }

    @Override
    public String assignor() {
        return assignor;
    }

    @Override
    public long circumstances() {
        return epoch + group().owner().streamChanges();
    }

    @Override
    public boolean isReviewed() {
        return reviewed == circumstances();
    }

    @Override
    public void noteReviewed(long circumstances) {
        reviewed = circumstances;
    }

    @Override
    public Map<String, Extent> namedStreams() {
        return sessions().stream()
                .flatMap(member -> member.subscription().streams().stream())
                .distinct()
                .map(name -> group().owner().streams().find(StreamRef.named(name)))
                .filter(Objects::nonNull)
                .collect(Collectors.toMap(
                        Stream::name,
                        stream -> new Extent(stream.id(), stream.partitions().size())));
    }

    @Override
    public AssignedMember check(Reconcile claim) {
        AssignedMember member = require(claim.member());
        boolean fits = claim.isJoining() || claim.epoch() == member.epoch() || member.missedOnlyAnAnswer(claim);
        if (!fits || member.epoch() == AssignedView.Member.AWAY) {
            throw FENCED_MEMBER.because("the member's epoch is " + member.epoch() + ", not " + claim.epoch()
                    + "; it must give up its partitions and join again");
        }
        return member;
    }

    @Override
    public void checkReader(String memberId, int claimed) {
        AssignedMember member = require(new MemberRef(memberId, ""));
        if (claimed != member.epoch()) {
            throw stale(member, claimed);
        }
    }

    @Override
    public Reconcile.@Nullable Result answerIfSettled(Reconcile request) {
        AssignedMember member = check(request);
        return handover.next(member, request.owned(), targetEpoch) == null ? result(member, request, false) : null;
    }

    void restore(AssignedMember member) {
        add(member);
        handover.onRestored(member);
    }

    /** Takes in a member of the classic group that this one replaces. Its partitions are sorted, and no other holds them. */
    void inherit(ClassicMember classic, Subscription subscription, int generation, List<PartitionId> partitions) {
        touch();
        epoch = generation;
        targetEpoch = generation;
        AssignedMember member = new AssignedMember(this, classic.ref(), classic.client());
        add(member);
        member.subscribe(subscription);
        member.setTarget(partitions);
        handover.apply(
                member,
                new Handover.Step(generation, List.of(), List.of(), partitions),
                generation,
                context().nowMillis());
    }

    void subscribe(Subscribe request) {
        Reconcile claim = request.claim();
        AssignedMember member =
                claim.isJoining() ? findPlace(claim.member(), request.change().sessionMillis() > 0) : check(claim);
        Subscription wanted = request.change()
                .applyTo(member == null || claim.isJoining() ? Subscription.NONE : member.subscription());
        if (member == null) {
            requireSeat(sessions().size());
        }
        requireRoom(
                member == null
                        ? AssignedMember.weight(request)
                        : wanted.weight() - member.subscription().weight());

        if (member == null || !wanted.leadsToSameTargets(member.subscription())) {
            raiseEpoch();
        }
        if (member == null) {
            member = new AssignedMember(this, claim.member(), request.client());
            add(member);
        } else if (member.epoch() == AssignedView.Member.AWAY
                || !member.ref().id().equals(claim.member().id())) {
            succeed(member, claim.member().id(), request.client());
            member.setEpoch(0, 0);
        }
        member.subscribe(wanted);
    }

    void setTargets(SetTargets request) {
        boolean answersEpoch = request.epoch() > targetEpoch && request.epoch() <= epoch;
        boolean followsStreams =
                request.epoch() == epoch && targetEpoch == epoch && request.streamsHash() != streamsHash;
        if (request.groupId() != id() || !(answersEpoch || followsStreams)) {
            return;
        }
        Map<Long, List<PartitionId>> targets = new HashMap<>();
        request.targets()
                .forEach(target -> targets.put(
                        target.member(),
                        target.partitions().stream().sorted().distinct().toList()));
        long count = targets.values().stream().mapToLong(List::size).sum();
        requireRoom(2
                * AssignedMember.PARTITION_BYTES
                * (count
                        - sessions().stream()
                                .mapToLong(member -> member.target().size())
                                .sum()));

        context().spendWork(count);
        touch();
        if (followsStreams) {
            raiseEpoch();
        }
        targetEpoch = followsStreams ? epoch : request.epoch();
        streamsHash = request.streamsHash();
        assignor = request.assignor();
        sessions().forEach(member -> member.setTarget(targets.getOrDefault(member.id(), List.of())));
    }

    Reconcile.Result reconcile(Reconcile request) {
        AssignedMember member = check(request);
        Handover.Step step = handover.next(member, request.owned(), targetEpoch);
        if (step == null) {
            return result(member, request, false);
        }
        List<PartitionId> before = member.assigned();
        context().spendWork(before.size() + member.target().size());
        handover.apply(member, step, request.epoch(), context().nowMillis());
        runBy(member.revokeByMillis());
        return result(member, request, !before.equals(member.assigned()));
    }

    /** A commit may cross the answer that raises the epoch. It stands for partitions that the member had by then. */
    @Override
    void checkCommit(CommitOffsets request, Set<PartitionId> partitions) {
        if (type == GroupType.SHARE) {
            throw UNKNOWN_GROUP.because(
                    "Group " + group().name() + " is a share group, which has no committed offsets.");
        }
        int claimed = request.epoch();
        if ((claimed < 0 && sessions().isEmpty()) || (request.transaction() != null && request.isAnonymous())) {
            return;
        }
        AssignedMember member = require(new MemberRef(request.member().id(), ""));
        if (claimed != member.epoch()
                && (claimed > member.epoch()
                        || !partitions.stream().allMatch(each -> member.hasHeldSince(each, claimed)))) {
            throw stale(member, claimed);
        }
    }

    @Override
    boolean tellsStreams() {
        return true;
    }

    /** What a pattern matches shows in the targets. */
    @Override
    Predicate<Stream> readsStream() {
        Set<String> names = new HashSet<>();
        Set<Long> ids = new HashSet<>();
        for (AssignedMember member : sessions()) {
            names.addAll(member.subscription().streams());
            member.target().forEach(partition -> ids.add(partition.stream()));
        }
        return stream -> names.contains(stream.name()) || ids.contains(stream.id());
    }

    @Override
    void afterDepartures(List<AssignedMember> departed) {
        departed.forEach(handover::onDeparture);
        Holdings holdings = group().holdings();
        if (holdings != null) {
            holdings.onDeparture(
                    departed.stream().map(member -> member.ref().id()).collect(Collectors.toSet()));
        }
        raiseEpoch();
        if (sessions().isEmpty()) {
            targetEpoch = epoch;
            runAt(NEVER);
            group().onVacated();
        }
    }

    @Override
    boolean holdPlace(AssignedMember member) {
        handover.release(member, List.copyOf(member.revoking()));
        member.setEpoch(AssignedView.Member.AWAY, AssignedView.Member.AWAY);
        return true;
    }

    @Override
    protected void run() {
        expel(member -> member.revokeByMillis() <= context().nowMillis());
        runAt(sessions().stream()
                .mapToLong(AssignedMember::revokeByMillis)
                .min()
                .orElse(NEVER));
    }

    @Override
    protected int kind() {
        return Stored.ASSIGNED_MEMBERSHIP;
    }

    @Override
    void writeOwnFields(Encoder out) {
        out.choice(type).signed(epoch).signed(targetEpoch).number(streamsHash).text(assignor);
    }

    /** The member that one who joins already is, or the static one whose place it takes; null for a newcomer. */
    private @Nullable AssignedMember findPlace(MemberRef ref, boolean isClassic) {
        AssignedMember sameId = withId(ref.id());
        if (sameId != null && !sameId.ref().equals(ref)) {
            throw FENCED_INSTANCE.because("the member id '" + ref.id() + "' belongs to another instance");
        }
        AssignedMember sameInstance = withInstance(ref.instance());
        // In the classic protocol a static member stops without a word, and its next run fences it.
        if (sameId == null
                && sameInstance != null
                && sameInstance.epoch() != AssignedView.Member.AWAY
                && !isClassic
                && !sameInstance.subscription().isClassic()) {
            throw UNRELEASED_INSTANCE.because("a member of group '" + group().name()
                    + "' that has not left is the instance '" + ref.instance() + "'");
        }
        return sameId != null ? sameId : sameInstance;
    }

    private Reconcile.Result result(AssignedMember member, Reconcile request, boolean changed) {
        boolean tells = changed || request.wantsAssignment() || request.epoch() != member.epoch();
        return new Reconcile.Result(
                member.epoch(),
                tells ? member.assigned() : null,
                group().owner().tunable(group().name(), type.label() + GroupRules.HEARTBEAT));
    }

    private void raiseEpoch() {
        touch();
        epoch++;
    }

    private static RefusedException stale(AssignedMember member, int claimed) {
        return (member.subscription().isClassic() ? WRONG_GENERATION : STALE_MEMBER)
                .because("the member's epoch is " + member.epoch() + ", not " + claimed);
    }
}
