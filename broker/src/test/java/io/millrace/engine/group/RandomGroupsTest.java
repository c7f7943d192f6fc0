package io.millrace.engine.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.group.UpgradeGroup;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.ClassicView;
import io.millrace.engine.view.MemberView;
import io.millrace.engine.view.MembershipView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random requests, sensible or not, go to two engines, of which one keeps starting again from its checkpoint. */
class RandomGroupsTest {
    private static final List<String> IDS = List.of("a", "b", "c", "d");

    private final GroupRules rules = Requests.rules(1_000, new GroupRules.Limits(1, 3_500, 3_500, 3, 3, 3));
    private final Bench live = new Bench(rules);
    private final Bench restored = new Bench(rules);
    private final Set<MembershipView.State> seen = EnumSet.noneOf(MembershipView.State.class);
    private final Map<String, Integer> epochs = new HashMap<>();
    private SplittableRandom random;
    private ProducerId producer = ProducerId.NONE;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void bothAgreeAndNoPartitionHasTwoReaders(long seed) {
        random = new SplittableRandom(seed);
        for (int step = 0; step < 6_000; step++) {
            Request<?> request = request(step / 500 % 2 == 0);
            Reply reply = live.answerTo(live.send(request));
            restored.send(request);
            producer = reply instanceof ProducerId next ? next : producer;
            long millis = random.nextInt(300) == 0 ? rules.retentionMillis() : random.nextInt(1_000);
            live.pass(millis);
            restored.pass(millis);
            if (random.nextInt(8) == 0) {
                restored.restore();
            }
            assertThat(restored.digest()).as("the effects up to step %d", step).isEqualTo(live.digest());
            assertThat(describe(restored)).isEqualTo(describe(live));
            if (live.group() != null) {
                seen.add(live.group().membership().state());
                if (live.group().membership() instanceof AssignedView group) {
                    assertThat(group.sessions().stream().flatMap(member -> member.assigned().stream()))
                            .doesNotHaveDuplicates();
                    group.sessions().forEach(member -> epochs.put(member.ref().id(), member.epoch()));
                }
            }
        }
        assertThat(seen).containsExactlyInAnyOrder(MembershipView.State.values());
    }

    private Request<?> request(boolean classic) {
        String id = pick(IDS);
        MemberRef member = new MemberRef(id, random.nextInt(3) == 0 ? pick(List.of("x", "y")) : "");
        int epoch =
                random.nextInt(10) == 0 ? random.nextInt(5) - 1 : classic ? generation() : epochs.getOrDefault(id, 0);
        return switch (random.nextInt(20)) {
            case 0 -> new LeaveGroup(Bench.GROUP, List.of(member), random.nextBoolean());
            case 1 ->
                new ExpireMembers(
                        Bench.GROUP,
                        sessions().stream()
                                .filter(each -> random.nextBoolean())
                                .map(each -> new ExpireMembers.Silent(each.ref().id(), each.turn()))
                                .toList());
            case 2, 3 ->
                Requests.commit(
                        random.nextBoolean() ? id : "",
                        epoch,
                        "read",
                        3,
                        random.nextInt(99),
                        random.nextBoolean() ? null : new CommitOffsets.Transaction("writer", producer, true));
            case 4 ->
                pick(List.of(
                        new DeleteGroup(Bench.GROUP),
                        new DeleteOffsets(Bench.GROUP, List.of(new PartitionRef(StreamRef.named("read"), 0))),
                        new DeleteStream(StreamRef.named("read")),
                        new InitProducer("writer", 60_000, ProducerId.NONE),
                        new EndTransaction("writer", producer, true, true)));
            case 5 -> new CreateStream("read", 3, new TreeMap<>(), false);
            default -> classic ? classicRequest(member, epoch) : assignedRequest(member, epoch);
        };
    }

    private Request<?> classicRequest(MemberRef member, int generation) {
        Offer offer = pick(
                List.of(Requests.offer("p"), Requests.offer("p", "q"), Requests.offer("q", "p"), Requests.offer("q")));
        return switch (random.nextInt(7)) {
            case 0 ->
                new JoinGroup(
                        Bench.GROUP,
                        new MemberRef("", member.instance()),
                        member.id(),
                        Requests.CLIENT,
                        offer,
                        random.nextBoolean(),
                        random.nextBoolean());
            case 1, 2, 3 -> new JoinGroup(Bench.GROUP, member, "", Requests.CLIENT, offer, true, true);
            default -> Requests.sync(member.id(), generation, pick(IDS), pick(IDS));
        };
    }

    private Request<?> assignedRequest(MemberRef member, int epoch) {
        int choice = random.nextInt(7);
        if (choice == 0 && live.group() != null && live.group().membership() instanceof AssignedView group) {
            return new SetTargets(
                    Bench.GROUP,
                    group.id(),
                    group.epoch() - random.nextInt(2),
                    random.nextInt(2),
                    "uniform",
                    group.sessions().stream()
                            .map(each -> new SetTargets.Target(each.id(), somePartitions()))
                            .toList());
        }
        if (choice == 0) {
            return new UpgradeGroup(
                    Bench.GROUP,
                    generation(),
                    IDS.stream()
                            .map(id -> new UpgradeGroup.Holding(id, somePartitions()))
                            .toList());
        }
        if (choice == 1 && random.nextInt(4) == 0) {
            return new Subscribe(
                    Requests.beat(member, 0, List.of()), Requests.CLIENT, Subscription.Change.of(Requests.offer("p")));
        }
        return choice == 1
                ? Requests.subscribe(member)
                : Requests.beat(member, epoch, random.nextBoolean() ? null : somePartitions());
    }

    private int generation() {
        return live.group() != null && live.group().membership() instanceof ClassicView group ? group.generation() : -1;
    }

    private List<PartitionId> somePartitions() {
        return IntStream.range(0, 4)
                .filter(index -> random.nextBoolean())
                .mapToObj(index -> new PartitionId(1, index))
                .toList();
    }

    private Collection<? extends MemberView> sessions() {
        return live.group() == null ? List.of() : live.group().membership().sessions();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<Object> describe(Bench bench) {
        List<Object> facts = new ArrayList<>(
                List.of(bench.offsetRows(), bench.groups().occupied().size()));
        if (bench.group() instanceof Group group) {
            facts.addAll(List.of(group.bytes(), group.membership().state(), bench.memberIds()));
            group.forEachOffset((partition, offset) -> facts.add(offset));
        }
        return facts;
    }
}
