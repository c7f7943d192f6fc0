package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.FENCED_INSTANCE;
import static io.millrace.engine.command.Refusal.Reason.GROUP_FULL;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_MEMBER;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Task;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.MembershipView;
import io.millrace.store.Saved;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who is in a group, by id and by instance, and how they leave it. A subclass says how they join and divide the work. */
abstract class Membership<M extends Member> extends Task implements MembershipView {
    private final Group group;
    private final SortedMap<String, M> byId = new TreeMap<>();
    private final Map<String, M> byInstance = new HashMap<>();

    Membership(Context context, Group group) {
        super(context);
        this.group = group;
    }

    Membership(Context context, Saved saved, Restored restored) {
        super(context, saved);
        this.group = restored.get(Group.class, saved.state().number());
    }

    @Override
    public final Collection<M> sessions() {
        return byId.values();
    }

    /** Refuses a commit of these partitions from one who may not make it. */
    abstract void checkCommit(CommitOffsets request, Set<PartitionId> partitions);

    /** Whether it is known which streams the members read. */
    abstract boolean tellsStreams();

    /** True also where that is not known. Valid until the next change. */
    abstract Predicate<Stream> readsStream();

    /** These have been removed. */
    abstract void afterDepartures(List<M> departed);

    /** Returns whether the member, which means to return, keeps its place. */
    abstract boolean holdPlace(M member);

    abstract void writeOwnFields(Encoder out);

    final Group group() {
        return group;
    }

    final void attach() {
        group.adopt(this);
    }

    final @Nullable M withId(String id) {
        return byId.get(id);
    }

    final @Nullable M withInstance(String instance) {
        return byInstance.get(instance);
    }

    final M require(MemberRef ref) {
        M member = ref.isStatic() ? withInstance(ref.instance()) : withId(ref.id());
        if (member == null) {
            throw UNKNOWN_MEMBER.because("group '" + group.name() + "' has no member '"
                    + (ref.isStatic() ? ref.instance() : ref.id()) + "'");
        }
        if (!member.ref().id().equals(ref.id())) {
            throw FENCED_INSTANCE.because(
                    "a newer member of group '" + group.name() + "' is the instance '" + ref.instance() + "'");
        }
        return member;
    }

    final void requireRoom(long moreBytes) {
        group.owner().requireRoom(group.name(), moreBytes);
    }

    final void requireSeat(int taken) {
        int max = group.owner().rules().limits().members(type());
        if (taken >= max) {
            throw GROUP_FULL.because("group '" + group.name() + "' has reached the limit of " + max + " members");
        }
    }

    final void add(M member) {
        byId.put(member.ref().id(), member);
        if (member.ref().isStatic()) {
            byInstance.put(member.ref().instance(), member);
        }
        member.recount();
        group.owner().setOccupied(group, true);
    }

    /** A static member's next run takes its place under another id. */
    final void succeed(M member, String id, ClientInfo client) {
        byId.remove(member.ref().id());
        member.succeed(id, client);
        add(member);
    }

    final Outcomes leave(LeaveGroup request) {
        SortedMap<Integer, Refusal.Reason> refused = new TreeMap<>();
        List<M> departed = new ArrayList<>();
        for (int position = 0; position < request.members().size(); position++) {
            MemberRef ref = request.members().get(position);
            M member = ref.isStatic() ? withInstance(ref.instance()) : withId(ref.id());
            if (member == null) {
                refused.put(position, UNKNOWN_MEMBER);
            } else if (!ref.id().isEmpty() && !ref.id().equals(member.ref().id())) {
                refused.put(position, FENCED_INSTANCE);
            } else if (!(request.returning() && ref.isStatic() && holdPlace(member))) {
                remove(member);
                departed.add(member);
            }
        }
        if (!departed.isEmpty()) {
            afterDepartures(departed);
        }
        return new Outcomes(refused);
    }

    final void expire(ExpireMembers request) {
        Map<String, Long> turns = new HashMap<>();
        request.members().forEach(silent -> turns.put(silent.memberId(), silent.turn()));
        expel(member ->
                !member.isWaiting() && Objects.equals(turns.get(member.ref().id()), member.turn()));
    }

    final void expel(Predicate<M> mustGo) {
        List<M> departed = removeIf(mustGo);
        if (!departed.isEmpty()) {
            afterDepartures(departed);
        }
    }

    final List<M> removeIf(Predicate<M> mustGo) {
        context().spendWork(byId.size());
        List<M> departed = sessions().stream().filter(mustGo).toList();
        departed.forEach(this::remove);
        return departed;
    }

    /** Only while no member waits for an answer. */
    final void delete() {
        removeIf(member -> true);
        endTask();
    }

    @Override
    protected final void writeFields(Encoder out) {
        writeOwnFields(out.number(group.id()));
    }

    private void remove(M member) {
        byId.remove(member.ref().id());
        byInstance.remove(member.ref().instance());
        member.delete();
        if (byId.isEmpty()) {
            group.owner().setOccupied(group, false);
            group.reviewLater();
        }
    }
}
