package io.millrace.engine.group;

import static io.millrace.engine.group.Requests.leave;
import static io.millrace.engine.group.Requests.member;
import static io.millrace.engine.group.Requests.newcomer;
import static io.millrace.engine.group.Requests.rejoin;
import static io.millrace.engine.group.Requests.sync;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.view.MembershipView;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassicGroupTest {
    private Bench bench = new Bench(Requests.withoutDelay());

    @Test
    void anEmptyGroupWaitsForMoreMembersAndTakesTheProtocolThatMostPrefer() {
        bench = new Bench(GroupRules.STANDARD);
        long first = bench.send(newcomer("a", "", "range", "sticky"));
        bench.pass(2_000);
        bench.send(newcomer("b", "", "sticky", "range"));
        bench.send(newcomer("c", "", "own", "sticky", "range"));
        assertThat(bench.refusalOf(newcomer("d", "", "own"))).isEqualTo(Refusal.Reason.NO_COMMON_PROTOCOL);
        bench.pass(2_999);
        assertThat(bench.answerTo(first)).isNull();

        bench.pass(1);

        JoinGroup.Result joined = (JoinGroup.Result) bench.answerTo(first);
        assertThat(joined.protocol()).isEqualTo("sticky");
        assertThat(joined.peers()).extracting(peer -> peer.member().id()).containsExactly("a", "b", "c");
    }

    @Test
    void membersThatStartTogetherShareTheFirstGenerationAndOneThatVanishesDelaysItLittle() {
        for (String id : List.of("a", "b", "gone")) {
            bench.call(
                    new JoinGroup(Bench.GROUP, member(""), id, Requests.CLIENT, Requests.offer("range"), true, true));
        }
        long first = bench.send(rejoin("a", "range"));
        bench.send(rejoin("b", "range"));

        bench.pass(500);

        assertThat(((JoinGroup.Result) bench.answerTo(first)).peers())
                .extracting(peer -> peer.member().id())
                .containsExactly("a", "b");
    }

    @Test
    void waitingCallsAreAnsweredAfterACheckpoint() {
        bench.call(newcomer("a", "", "range"));
        long join = bench.send(newcomer("b", "", "range"));
        bench.restore();
        bench.call(rejoin("a", "range"));
        assertThat(((JoinGroup.Result) bench.answerTo(join)).generation()).isEqualTo(2);

        long sync = bench.send(sync("b", 2));
        bench.restore();
        bench.call(sync("a", 2, "a", "b"));
        assertThat(((SyncGroup.Result) bench.answerTo(sync)).assignment())
                .asString(UTF_8)
                .isEqualTo("b");
    }

    @Test
    void aMemberKeepsItsPlaceWhenItsClientLeavesAndTheNextClientIsNotAnsweredForIt() {
        bench.call(newcomer("a", "", "range"));
        long abandoned = bench.send(newcomer("b", "", "range"));
        bench.register(Bench.NODE, true);

        assertThat(bench.call(rejoin("a", "range")).peers()).hasSize(2);
        assertThat(bench.answerTo(abandoned)).isNull();
    }

    @Test
    void thoseWhoDoNotJoinOrSyncInTimeAreRemoved() {
        bench.call(newcomer("a", "", "range"));
        bench.send(newcomer("b", "", "range"));
        bench.send(newcomer("c", "", "range"));
        bench.pass(Requests.REBALANCE_MILLIS);
        assertThat(bench.memberIds()).containsExactly("b", "c");

        long sync = bench.send(sync("c", 2));
        bench.pass(Requests.REBALANCE_MILLIS);
        assertThat(bench.memberIds()).containsExactly("c");
        assertThat(((Refusal) bench.answerTo(sync)).reason()).isEqualTo(Refusal.Reason.REBALANCING);
    }

    @Test
    void aStaticMemberRestartsWithoutARebalanceAndFencesItsLastRun() {
        bench.send(newcomer("old", "host-1", "range"));
        bench.pass(100);
        bench.call(sync("old", 1, "old"));

        JoinGroup.Result joined = bench.call(newcomer("new", "host-1", "range"));

        assertThat(joined.generation()).isEqualTo(1);
        assertThat(joined.skipsAssignment()).isTrue();
        assertThat(bench.call(sync("new", 1)).assignment()).asString(UTF_8).isEqualTo("old");
        assertThat(bench.refusalOf(new SyncGroup(Bench.GROUP, new MemberRef("old", "host-1"), 1, "", "", List.of())))
                .isEqualTo(Refusal.Reason.FENCED_INSTANCE);
    }

    @Test
    void onlyTheCoordinatorExpiresAMemberAndOnlyOneThatHasNotActedSince() {
        bench.register(2, false);
        bench.call(newcomer("a", "", "range"));
        ExpireMembers outdated = expiry();
        bench.call(sync("a", 1));

        bench.call(outdated);
        assertThat(((Refusal) bench.answerTo(bench.send(2, expiry()))).reason())
                .isEqualTo(Refusal.Reason.NOT_COORDINATOR);
        assertThat(bench.memberIds()).containsExactly("a");

        bench.call(expiry());
        assertThat(bench.group().membership().state()).isEqualTo(MembershipView.State.EMPTY);
        assertThat(bench.groups().occupied()).isEmpty();
    }

    @Test
    void onlyAnEmptyGroupChangesItsType() {
        bench.call(newcomer("a", "", "range"));
        assertThat(bench.refusalOf(Requests.subscribe(member("b")))).isEqualTo(Refusal.Reason.UNKNOWN_GROUP);

        bench.call(leave("a"));
        bench.call(Requests.subscribe(member("b")));
        assertThat(bench.refusalOf(newcomer("a", "", "range"))).isEqualTo(Refusal.Reason.NO_COMMON_PROTOCOL);
    }

    @Test
    void theLimitsOnMembersGroupsAndBytesHoldAlsoAfterACheckpoint() {
        bench = new Bench(Requests.rules(0, new GroupRules.Limits(1, 2_000, 2_000, 1, 1, 1)));
        bench.call(newcomer("a", "", "range"));
        bench.restore();

        assertThat(bench.refusalOf(newcomer("b", "", "range"))).isEqualTo(Refusal.Reason.GROUP_FULL);
        assertThat(bench.refusalOf(rejoin("a", "x".repeat(800)))).isEqualTo(Refusal.Reason.GROUP_FULL);
        assertThat(bench.refusalOf(new JoinGroup(
                        "other", MemberRef.NOBODY, "a", Requests.CLIENT, Requests.offer("range"), false, true)))
                .isEqualTo(Refusal.Reason.AGAINST_POLICY);
    }

    @Test
    void aGroupsNameCountsTowardItsMemory() {
        bench = new Bench(Requests.rules(0, new GroupRules.Limits(1, 2_000, 2_000, 1, 1, 1)));
        var join = new JoinGroup(
                "x".repeat(1_000), MemberRef.NOBODY, "a", Requests.CLIENT, Requests.offer("range"), false, true);

        assertThat(bench.refusalOf(join)).isEqualTo(Refusal.Reason.GROUP_FULL);
    }

    private ExpireMembers expiry() {
        return new ExpireMembers(
                Bench.GROUP,
                bench.group().membership().sessions().stream()
                        .map(member -> new ExpireMembers.Silent(member.ref().id(), member.turn()))
                        .toList());
    }
}
