package io.millrace.engine.group;

import static io.millrace.engine.group.Requests.beat;
import static io.millrace.engine.group.Requests.commit;
import static io.millrace.engine.group.Requests.subscribe;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.MembershipView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AssignedGroupTest {
    private static final MemberRef A = new MemberRef("a", "host-1");
    private static final MemberRef B = Requests.member("b");

    private final Bench bench = new Bench(GroupRules.STANDARD);
    private final long stream = bench.createStream("read", 2);
    private final List<PartitionId> first = List.of(new PartitionId(stream, 0));
    private final List<PartitionId> second = List.of(new PartitionId(stream, 1));
    private final List<PartitionId> both = List.of(first.get(0), second.get(0));
    private int epoch;

    @BeforeEach
    void letOneMemberTakeBoth() {
        bench.call(subscribe(A));
        setTargets(Map.of("a", both));
        epoch = bench.call(beat(A, 0, List.of())).epoch();
    }

    @Test
    void aPartitionMovesOnlyOnceItsOwnerHasGivenItUp() {
        addSecondMember();
        assertThat(bench.call(beat(A, epoch, both))).isEqualTo(new Reconcile.Result(epoch, first, 5_000));
        bench.restore();
        assertThat(bench.call(beat(B, epoch + 1, List.of())).assignment()).isEmpty();

        assertThat(bench.call(beat(A, epoch, first)).epoch()).isEqualTo(epoch + 1);

        assertThat(bench.call(beat(B, epoch + 1, List.of())).assignment()).isEqualTo(second);
        assertThat(view().state()).isEqualTo(MembershipView.State.STABLE);
        assertThat(view().answerIfSettled(beat(B, epoch + 1, null))).isNotNull();
    }

    @Test
    void aMemberThatDoesNotGiveAPartitionUpInTimeIsRemoved() {
        addSecondMember();
        bench.call(beat(A, epoch, both));

        bench.pass(Requests.REBALANCE_MILLIS);

        assertThat(bench.memberIds()).containsExactly("b");
    }

    @Test
    void theLastEpochStillCountsForWhatTheMemberHasKept() {
        addSecondMember();
        bench.call(beat(A, epoch, first));

        assertThat(bench.call(beat(A, epoch, first)).epoch()).isEqualTo(epoch + 1);
        assertThat(bench.refusalOf(beat(A, epoch, both))).isEqualTo(Refusal.Reason.FENCED_MEMBER);
        assertThat(bench.call(commit("a", epoch, "read", 1, 7, null)).refusedByPosition())
                .isEmpty();
        assertThat(bench.refusalOf(commit("a", epoch, "read", 2, 7, null))).isEqualTo(Refusal.Reason.STALE_MEMBER);
    }

    @Test
    void aStaticMembersPartitionsWaitForItsNextRun() {
        MemberRef next = new MemberRef("a2", A.instance());
        assertThat(bench.refusalOf(subscribe(next))).isEqualTo(Refusal.Reason.UNRELEASED_INSTANCE);

        bench.call(new LeaveGroup(Bench.GROUP, List.of(A), true));
        bench.call(subscribe(next));

        assertThat(bench.call(beat(next, 0, List.of()))).isEqualTo(new Reconcile.Result(epoch, both, 5_000));
        assertThat(bench.refusalOf(beat(A, epoch, both))).isEqualTo(Refusal.Reason.FENCED_INSTANCE);
    }

    @Test
    void targetsThatWereOvertakenAreIgnored() {
        SetTargets late = new SetTargets(Bench.GROUP, view().id(), view().epoch(), 99, "uniform", List.of());
        addSecondMember();

        bench.call(late);

        assertThat(view().sessions()).extracting(AssignedView.Member::target).containsExactly(first, second);
    }

    private void addSecondMember() {
        bench.call(subscribe(B));
        setTargets(Map.of("a", first, "b", second));
        assertThat(bench.call(beat(B, 0, List.of())).assignment()).isEmpty();
    }

    private void setTargets(Map<String, List<PartitionId>> targets) {
        bench.call(new SetTargets(
                Bench.GROUP,
                view().id(),
                view().epoch(),
                1,
                "uniform",
                view().sessions().stream()
                        .map(member -> new SetTargets.Target(
                                member.id(), targets.get(member.ref().id())))
                        .toList()));
    }

    private AssignedView view() {
        return (AssignedView) bench.group().membership();
    }
}
