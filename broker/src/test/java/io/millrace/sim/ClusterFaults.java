package io.millrace.sim;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What goes wrong with a cluster: all that can with each machine, and more between them. */
final class ClusterFaults {
    private final Dice dice;
    private final Cluster cluster;
    private final Map<Member, Faults> ofMachines = new LinkedHashMap<>();
    private final Choices<Runnable> choices;

    ClusterFaults(Dice dice, Cluster cluster) {
        this.dice = dice;
        this.cluster = cluster;
        cluster.members().forEach(member -> ofMachines.put(member, new Faults(dice.fork(), member)));
        cluster.compactEagerly(dice.flip());
        Network network = cluster.network();
        this.choices = new Choices<Runnable>(dice)
                .always(8, () -> strike(victim()))
                .always(2, () -> ifRunning(victim(), Member::damage))
                .often(1, () -> cluster.members().forEach(this::strike))
                .often(1, () -> cluster.members().forEach(Member::cutPower))
                .often(3, () -> isolate(network, victim(), dice))
                .often(1, () -> network.cut(victim().id(), anyMember().id()))
                .often(1, () -> network.degrade(dice.pick(0, 30, 600), dice.pick(0, 5, 30)))
                .often(2, () -> victim().stall(List.of(Member.Part.values())))
                .often(4, () -> victim().stall(List.of(dice.pick(Member.Part.values()))))
                .often(
                        2,
                        () -> cluster.reign()
                                .ifPresent(reign -> reign.handOver(anyMember().id())))
                .often(2, () -> Optional.ofNullable(anyMember().seat()).ifPresent(Seat::campaign))
                .often(2, () -> cluster.reign().ifPresent(this::confuse))
                .often(2, this::interruptCatchUp);
        if (dice.oneIn(10)) {
            choices.always(3, this::remove);
        }
    }

    /** Cuts what the member sends, what it is sent, or both. */
    static void isolate(Network network, Member member, Dice dice) {
        int ways = dice.below(4);
        for (int other : Cluster.NODES) {
            if (ways != 0) {
                network.cut(member.id(), other);
            }
            if (ways != 1) {
                network.cut(other, member.id());
            }
        }
    }

    void strike() {
        choices.draw().run();
    }

    void isolateLeader() {
        cluster.reign().ifPresent(reign -> isolate(cluster.network(), cluster.member(reign.node()), dice));
    }

    /** Ends some of the faults that last. */
    void relent() {
        if (dice.oneIn(3)) {
            cluster.network().heal();
        }
        for (Member member : cluster.members()) {
            if (member.node() == null && dice.flip()) {
                ofMachines.get(member).beforeStart();
                member.start();
            } else if (dice.oneIn(3)) {
                member.resume();
            }
        }
    }

    void end() {
        ofMachines.values().forEach(Faults::end);
        cluster.members().forEach(Member::resume);
        cluster.network().heal();
        cluster.compactEagerly(false);
    }

    private void strike(Member member) {
        ifRunning(member, running -> ofMachines.get(running).strike());
    }

    /** The leader's node hears of its role before it hears what became of its proposals, and so repeats them. */
    private void confuse(Reign reign) {
        cluster.member(reign.node()).stall(List.of(Member.Part.NEWS_OF_COMMITS));
        reign.handOver(anyMember().id());
    }

    private void interruptCatchUp() {
        cluster.members().stream()
                .filter(member -> member.hardware().tables().hasIncoming())
                .forEach(member -> ifRunning(
                        member, dice.flip() ? Member::damage : running -> running.crashAtChange(dice.between(1, 10))));
    }

    private void remove() {
        if (cluster.sabotage().isAllWhole()
                && cluster.reign()
                        .filter(reign -> reign.remove(anyMember().id()))
                        .isPresent()) {
            cluster.sabotage().end();
        }
    }

    private Member victim() {
        return cluster.reign()
                .filter(reign -> dice.oneIn(3))
                .map(reign -> cluster.member(reign.node()))
                .orElseGet(this::anyMember);
    }

    private Member anyMember() {
        return dice.among(cluster.members());
    }

    private static void ifRunning(Member member, Consumer<Member> fault) {
        if (member.node() != null) {
            fault.accept(member);
        }
    }
}
