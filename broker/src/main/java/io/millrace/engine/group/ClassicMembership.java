package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.FENCED_INSTANCE;
import static io.millrace.engine.command.Refusal.Reason.NO_COMMON_PROTOCOL;
import static io.millrace.engine.command.Refusal.Reason.REBALANCING;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_MEMBER;
import static io.millrace.engine.command.Refusal.Reason.WRONG_GENERATION;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.ClassicView;
import io.millrace.store.Saved;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A group that rebalances as a whole: all members join a generation, and then its leader hands out their assignments.
 *
 * <pre>
 * EMPTY ─► JOINING ─► SYNCING ─► STABLE
 *   ▲        │ ▲         │         │     a member comes, goes, changes, or does not sync in time
 *   └────────┘ └─────────┴─────────┘
 * </pre>
 */
final class ClassicMembership extends Membership<ClassicMember> implements ClassicView {
    private static final int INVITED_WAIT_MILLIS = 500;
    private static final int STATIC_WAIT_MILLIS = 100;

    private State state = State.EMPTY;
    private int generation;
    private String protocolType = "";
    private String protocol = "";
    private String leader = "";

    /** While a group that was empty waits for more members, the time at which that must end; else 0. */
    private long gatherUntilMillis;

    /** By when the members must have joined, or synced. */
    private long deadlineMillis = NEVER;

    ClassicMembership(Context context, Group group) {
        super(context, group);
    }

    ClassicMembership(Context context, Saved saved, Restored restored) {
        super(context, saved, restored);
        Decoder in = saved.state();
        this.state = in.choice(State.values());
        this.generation = in.count();
        this.protocolType = in.text();
        this.protocol = in.text();
        this.leader = in.text();
        this.gatherUntilMillis = in.number();
        this.deadlineMillis = in.number();
    }

    @Override
    public GroupType type() {
        return GroupType.CLASSIC;
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public String protocolType() {
        return protocolType;
    }

    @Override
    public String protocol() {
        return protocol;
    }

    @Override
    public int generation() {
        return generation;
    }

    @Override
    public List<ClassicMember> admitted() {
        return sessions().stream().filter(ClassicMember::isAdmitted).toList();
    }

    @Override
    public void checkGeneration(MemberRef member, int claimed) {
        if (!require(member).isAdmitted()) {
            throw UNKNOWN_MEMBER.because("member '" + member.id() + "' has yet to join");
        }
        if (claimed != generation) {
            throw WRONG_GENERATION.because(
                    "group '" + group().name() + "' is in generation " + generation + ", not " + claimed);
        }
    }

    @Override
    public void checkReader(String memberId, int epoch) {
        // Anybody may read a classic group's offsets.
    }

    void join(JoinGroup request, Waiter waiter) {
        MemberRef ref = request.member();
        Offer offer = request.offer();
        boolean hasId = !ref.id().isEmpty();
        ClassicMember known = hasId ? require(ref) : withInstance(ref.instance());
        List<ClassicMember> others =
                admitted().stream().filter(each -> !each.equals(known)).toList();
        context().spendWork(others.size());
        ClassicRules.checkFits(group().name(), offer, others);
        if (known == null || !known.isAdmitted()) {
            requireSeat(others.size());
        }
        if (!hasId && withId(request.newId()) != null) {
            throw UNKNOWN_MEMBER.because("the id '" + request.newId() + "' is taken");
        }
        requireRoom(
                known == null
                        ? ClassicMember.weight(request)
                        : offer.weight() - known.offer().weight());

        if (known == null) {
            ClassicMember member = new ClassicMember(this, request);
            add(member);
            if (request.confirmsId() && !ref.isStatic()) {
                waiter.answer(JoinGroup.Result.onlyId(request.newId()));
            } else {
                enter(member, offer, waiter);
            }
        } else if (!hasId) {
            replace(known, request, waiter);
        } else if (missedItsAnswer(known, offer)) {
            known.admit(offer);
            waiter.answer(joined(known, leader, false));
        } else {
            enter(known, offer, waiter);
        }
    }

    void sync(SyncGroup request, Waiter waiter) {
        checkGeneration(request.member(), request.generation());
        if (!(request.protocolType().isEmpty() || request.protocolType().equals(protocolType))
                || !(request.protocol().isEmpty() || request.protocol().equals(protocol))) {
            throw NO_COMMON_PROTOCOL.because(
                    "group '" + group().name() + "' speaks " + protocolType + " '" + protocol + "'");
        }
        if (state == State.JOINING) {
            throw rebalancing();
        }
        ClassicMember member = require(request.member());
        boolean assigns = state == State.SYNCING && leads(member);
        if (assigns) {
            requireRoom(request.parts().stream()
                    .mapToLong(part -> part.assignment().length)
                    .sum());
        }
        member.markSynced();
        member.await(waiter);
        if (assigns) {
            touch();
            state = State.STABLE;
            for (SyncGroup.Part part : request.parts()) {
                ClassicMember assignee = withId(part.memberId());
                if (assignee != null && assignee.isAdmitted()) {
                    assignee.assign(part.assignment());
                }
            }
        }
        if (state == State.STABLE) {
            List<ClassicMember> members = admitted();
            members.forEach(each -> each.answer(new SyncGroup.Result(protocolType, protocol, each.assignment())));
            if (members.stream().allMatch(ClassicMember::hasSynced)) {
                setDeadline(NEVER);
            }
        }
    }

    @Override
    void checkCommit(CommitOffsets request, Set<PartitionId> partitions) {
        boolean inTransaction = request.transaction() != null;
        if ((request.epoch() < 0 && state == State.EMPTY) || (inTransaction && request.isAnonymous())) {
            return;
        }
        checkGeneration(request.member(), request.epoch());
        if (state == State.SYNCING && !inTransaction) {
            throw rebalancing();
        }
    }

    @Override
    boolean tellsStreams() {
        return admitted().stream().allMatch(member -> member.offer().streams() != null);
    }

    @Override
    Predicate<Stream> readsStream() {
        Set<String> names = new HashSet<>();
        for (ClassicMember member : admitted()) {
            List<String> streams = member.offer().streams();
            if (streams == null) {
                return stream -> true;
            }
            names.addAll(streams);
        }
        return stream -> names.contains(stream.name());
    }

    @Override
    void afterDepartures(List<ClassicMember> departed) {
        departed.forEach(ClassicMember::dismiss);
        if (departed.stream().anyMatch(ClassicMember::isAdmitted)) {
            rebalance();
        }
        formIfComplete();
    }

    /** A classic member that means to return just does not leave. */
    @Override
    boolean holdPlace(ClassicMember member) {
        return false;
    }

    @Override
    protected void run() {
        setDeadline(NEVER);
        if (state == State.JOINING) {
            removeIf(member ->
                    member.isAdmitted() && !member.isWaiting() && !member.ref().isStatic());
            form();
        } else {
            expel(member -> member.isAdmitted() && !member.hasSynced());
        }
    }

    @Override
    protected int kind() {
        return Stored.CLASSIC_MEMBERSHIP;
    }

    @Override
    void writeOwnFields(Encoder out) {
        out.choice(state).number(generation).text(protocolType).text(protocol).text(leader);
        out.number(gatherUntilMillis).number(deadlineMillis);
    }

    /** A leader joins a stable group again only to divide the work anew. */
    private boolean missedItsAnswer(ClassicMember member, Offer offer) {
        return member.isAdmitted()
                && offer.protocolType().equals(protocolType)
                && member.offer().hasSameProtocols(offer)
                && (state == State.SYNCING || (state == State.STABLE && !leads(member)));
    }

    private void enter(ClassicMember member, Offer offer, Waiter waiter) {
        boolean isNew = !member.isAdmitted();
        long now = context().nowMillis();
        touch();
        member.admit(offer);
        protocolType = offer.protocolType();
        if (state == State.EMPTY) {
            leader = member.ref().id();
            gatherUntilMillis = now + Math.max(1, offer.rebalanceMillis());
        }
        rebalance();
        member.await(waiter);
        if (isNew && gatherUntilMillis != 0) {
            setDeadline(Math.min(gatherUntilMillis, now + gatherMillis(member)));
        } else if (deadlineMillis == NEVER) {
            restartDeadline();
        }
        formIfComplete();
    }

    /**
     * One that has just been given its id is a round trip away, and would otherwise cost the others a second rebalance. Static
     * members ask for no id, so nothing shows that more are on their way.
     */
    private int gatherMillis(ClassicMember joined) {
        int least = joined.ref().instance().isEmpty() ? 0 : STATIC_WAIT_MILLIS;
        int delay = Math.max(least, group().owner().rules().initialDelayMillis());
        return sessions().stream().allMatch(ClassicMember::isAdmitted) ? delay : Math.max(delay, INVITED_WAIT_MILLIS);
    }

    /** A static member has restarted. A stable group does not notice, unless that changes its protocol. */
    private void replace(ClassicMember member, JoinGroup request, Waiter waiter) {
        String oldLeader = leader;
        member.answer(new Refusal(FENCED_INSTANCE, "a newer member is this instance"));
        if (leads(member)) {
            touch();
            leader = request.newId();
        }
        succeed(member, request.newId(), request.client());
        member.admit(request.offer());
        if (state != State.STABLE
                || !request.offer().protocolType().equals(protocolType)
                || !ClassicRules.elect(requireNonNull(withId(leader)), admitted())
                        .equals(protocol)) {
            enter(member, request.offer(), waiter);
        } else if (request.maySkipAssignment()) {
            waiter.answer(joined(member, leader, leads(member)));
        } else {
            // If it knew that it leads, it would hand out assignments that a stable group does not take.
            waiter.answer(joined(member, oldLeader, false));
        }
    }

    private void rebalance() {
        if (state != State.JOINING) {
            touch();
            state = State.JOINING;
            sessions().forEach(member -> member.answer(rebalancing().refusal()));
            restartDeadline();
        }
    }

    private void formIfComplete() {
        if (state != State.JOINING) {
            return;
        }
        boolean complete = gatherUntilMillis != 0
                ? deadlineMillis <= context().nowMillis()
                : sessions().stream().allMatch(ClassicMember::isWaiting);
        if (complete || sessions().stream().noneMatch(ClassicMember::isAdmitted)) {
            form();
        }
    }

    /** Begins the next generation. Static members that have not joined are in it too, but cannot lead it. */
    private void form() {
        List<ClassicMember> members = admitted();
        ClassicMember chosen = members.stream()
                .filter(ClassicMember::isWaiting)
                .max(Comparator.comparing(this::leads))
                .orElse(null);
        touch();
        gatherUntilMillis = 0;
        setDeadline(NEVER);
        if (members.isEmpty()) {
            generation = nextGeneration();
            state = State.EMPTY;
            protocol = "";
            leader = "";
            group().onVacated();
        } else if (chosen != null) {
            generation = nextGeneration();
            state = State.SYNCING;
            protocol = ClassicRules.elect(chosen, members);
            leader = chosen.ref().id();
            restartDeadline();
            for (ClassicMember member : members) {
                member.beginGeneration();
                member.answer(joined(member, leader, false));
            }
        }
    }

    private JoinGroup.Result joined(ClassicMember member, String namedLeader, boolean skipsAssignment) {
        List<JoinGroup.Peer> peers = !member.ref().id().equals(namedLeader)
                ? List.of()
                : admitted().stream()
                        .map(each -> new JoinGroup.Peer(
                                each.ref(), requireNonNull(each.offer().metadata(protocol))))
                        .toList();
        return new JoinGroup.Result(
                member.ref().id(), generation, protocolType, protocol, namedLeader, skipsAssignment, peers);
    }

    private boolean leads(ClassicMember member) {
        return member.ref().id().equals(leader);
    }

    private int nextGeneration() {
        return generation % Integer.MAX_VALUE + 1;
    }

    private void restartDeadline() {
        int longest = admitted().stream()
                .mapToInt(member -> member.offer().rebalanceMillis())
                .reduce(1, Math::max);
        setDeadline(context().nowMillis() + longest);
    }

    private void setDeadline(long millis) {
        runAt(millis);
        deadlineMillis = millis;
    }

    private RefusedException rebalancing() {
        return REBALANCING.because("group '" + group().name() + "' is rebalancing");
    }
}
