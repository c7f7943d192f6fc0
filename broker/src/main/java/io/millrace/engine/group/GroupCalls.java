package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.NO_COMMON_PROTOCOL;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_GROUP;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_MEMBER;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.command.group.GroupRequest;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.command.group.UpgradeGroup;
import io.millrace.engine.transaction.Transactors;
import io.millrace.engine.view.MembershipView;
import org.jspecify.annotations.Nullable;

/** Carries out the requests that a group's coordinator has made. */
public final class GroupCalls {
    private GroupCalls() {}

    /** Returns null if the answer reaches the asker by itself, now or later. */
    public static @Nullable Reply answer(ReaderGroups groups, Transactors transactors, Asker asker, Call call) {
        GroupRequest<?> request = (GroupRequest<?>) call.request();
        String name = request.group();
        return switch (request.kind()) {
            case JOIN_GROUP -> {
                join(groups, (JoinGroup) request, new Waiter(asker, call.ticket()));
                yield null;
            }
            case SYNC_GROUP -> {
                classic(groups, name).sync((SyncGroup) request, new Waiter(asker, call.ticket()));
                yield null;
            }
            case LEAVE_GROUP -> groups.require(name).membership().leave((LeaveGroup) request);
            case EXPIRE_MEMBERS -> {
                groups.require(name).membership().expire((ExpireMembers) request);
                yield Reply.DONE;
            }
            case SUBSCRIBE -> {
                subscribe(groups, (Subscribe) request);
                yield Reply.DONE;
            }
            case SET_TARGETS -> {
                if (groups.require(name).membership() instanceof AssignedMembership assigned) {
                    assigned.setTargets((SetTargets) request);
                }
                yield Reply.DONE;
            }
            case RECONCILE -> assigned(groups, (Reconcile) request).reconcile((Reconcile) request);
            case UPGRADE_GROUP -> {
                Upgrade.carryOut(groups, (UpgradeGroup) request);
                yield Reply.DONE;
            }
            case COMMIT_OFFSETS -> OffsetCalls.commit(groups, transactors, (CommitOffsets) request);
            case DELETE_OFFSETS -> OffsetCalls.delete(groups, (DeleteOffsets) request);
            case DELETE_GROUP -> {
                groups.require(name).deleteIfEmpty();
                yield Reply.DONE;
            }
            default -> throw new IllegalArgumentException(request.kind() + " is not about a group");
        };
    }

    private static void join(ReaderGroups groups, JoinGroup request, Waiter waiter) {
        ClassicRules.checkOffer(request.offer(), groups.rules());
        refuseMixing(groups, request.group(), GroupType.CLASSIC, NO_COMMON_PROTOCOL);
        if (request.member().id().isEmpty() && !hasType(groups, request.group(), GroupType.CLASSIC)) {
            groups.requireRoom(request.group(), ClassicMember.weight(request));
            groups.open(request.group(), GroupType.CLASSIC);
        }
        classic(groups, request.group()).join(request, waiter);
    }

    private static void subscribe(ReaderGroups groups, Subscribe request) {
        Reconcile claim = request.claim();
        refuseMixing(groups, claim.group(), claim.type(), UNKNOWN_GROUP);
        if (claim.isJoining() && claim.type() != GroupType.CLASSIC && !hasType(groups, claim.group(), claim.type())) {
            groups.requireRoom(claim.group(), AssignedMember.weight(request));
            groups.open(claim.group(), claim.type());
        }
        assigned(groups, claim).subscribe(request);
    }

    private static void refuseMixing(ReaderGroups groups, String name, GroupType type, Refusal.Reason reason) {
        Group group = groups.find(name);
        if (group != null && (group.membership().type() == GroupType.SHARE) != (type == GroupType.SHARE)) {
            throw reason.because("Group " + name + " is a "
                    + group.membership().type().label() + " group; it cannot become a " + type.label() + " group.");
        }
        if (group != null
                && group.membership().type() != type
                && group.membership().state() != MembershipView.State.EMPTY) {
            throw reason.because("group '" + name + "' has members that use the "
                    + group.membership().type().label() + " protocol; stop them all before one joins with the "
                    + type.label() + " protocol");
        }
    }

    private static boolean hasType(ReaderGroups groups, String name, GroupType type) {
        Group group = groups.find(name);
        return group != null && group.membership().type() == type;
    }

    private static ClassicMembership classic(ReaderGroups groups, String name) {
        Group group = groups.find(name);
        if (group != null && group.membership() instanceof ClassicMembership classic) {
            return classic;
        }
        throw UNKNOWN_MEMBER.because("there is no classic group '" + name + "'");
    }

    private static AssignedMembership assigned(ReaderGroups groups, Reconcile claim) {
        if (groups.require(claim.group()).membership() instanceof AssignedMembership assigned
                && assigned.type() == claim.type()) {
            return assigned;
        }
        throw UNKNOWN_GROUP.because(
                "Group " + claim.group() + " is not a " + claim.type().label() + " group.");
    }
}
