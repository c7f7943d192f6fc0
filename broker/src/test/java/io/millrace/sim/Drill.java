package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import java.util.LinkedHashMap;
import java.util.Map;

/** One fault in a cluster that is otherwise healthy and never slow, where the promises about time must hold too. */
final class Drill {
    /** A leader may take a second to notice that it is cut off. */
    private static final long CUT_OFF_MILLIS = 5_000;
    /** A node that only cannot hear goes on saying that it has clients, until it gives them up. */
    private static final long RETIRED_MILLIS = 5_000;

    private static final long BEAT_MILLIS = 500;

    private final Dice dice;
    private final Cluster cluster;
    private final Crowd crowd;
    private final History history;

    Drill(Dice dice, Cluster cluster, Crowd crowd, History history) {
        this.dice = dice;
        this.cluster = cluster;
        this.crowd = crowd;
        this.history = history;
    }

    void run() {
        crowd.leaveAll();
        Map<Member, Client> clients = new LinkedHashMap<>();
        cluster.members().forEach(member -> clients.put(member, crowd.connect(member)));
        work(BEAT_MILLIS);
        Reign reign = cluster.reign().orElseThrow();
        Member victim = dice.oneIn(4) ? dice.among(cluster.members()) : cluster.member(reign.node());
        crowd.act();
        cluster.round();
        switch (dice.below(4)) {
            case 0 -> {
                reign.handOver(dice.among(cluster.members()).id());
                work(CUT_OFF_MILLIS);
            }
            case 1 -> {
                dice.<Runnable>pick(victim::cutPower, victim::beginStop).run();
                clients.remove(victim);
                work(CUT_OFF_MILLIS);
                check(victim.node() == null, "a node does not stop", cluster);
                requireRetired(victim);
            }
            default -> {
                ClusterFaults.isolate(cluster.network(), victim, dice);
                work(CUT_OFF_MILLIS);
                check(
                        clients.remove(victim).lostBecause() != null && !victim.isReady(),
                        "a node that is cut off keeps its clients",
                        cluster);
                work(RETIRED_MILLIS);
                requireRetired(victim);
            }
        }
        for (Client client : clients.values()) {
            check(client.lostBecause() == null, "a client was lost for another node's fault", client.lostBecause());
            client.requireAllHeard();
        }
        cluster.network().heal();
    }

    private void requireRetired(Member victim) {
        check(history.origins().clientsOf(victim.id()) == 0, "the clients of a node that is gone live on", cluster);
    }

    private void work(long millis) {
        for (long left = millis; left > 0; left -= BEAT_MILLIS) {
            crowd.act();
            cluster.runFor(BEAT_MILLIS);
        }
    }
}
