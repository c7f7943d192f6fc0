package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import java.util.function.BiConsumer;

/** One seed's story of three nodes: clients work while things go wrong, then the faults stop and everything must come right. */
final class ClusterSimulation {
    private static final int MAX_CLIENTS = 5;
    private static final long RECOVERY_MILLIS = 60_000;
    /** Long enough for all to have heard from each other, and to have acted on it. */
    private static final long CALM_MILLIS = 1_000;
    /** Longer than any checkpoint waits. */
    private static final long QUIET_MILLIS = 6_000;

    private static final long REST_MILLIS = 600_000;
    /** A member frees its journal up to the snapshot before the last, which may each wait for a further checkpoint. */
    private static final int CHECKPOINTS_TO_FREE_THE_JOURNAL = 2;

    private final Dice dice;
    private final Sightings sightings;
    private final History history;
    private final Crowd crowd;
    private final Cluster cluster;
    private final ClusterFaults faults;

    ClusterSimulation(long seed, Sightings sightings) {
        this.history = new History(sightings);
        this.dice = new Dice(seed);
        this.sightings = sightings;
        this.crowd = new Crowd(seed, dice.fork(), history);
        Hardware founder = new Hardware(dice.fork());
        if (dice.oneIn(5)) {
            workAlone(new LoneMachine(dice.fork(), founder, crowd.configuration(), history));
        }
        this.cluster = new Cluster(dice.fork(), founder, crowd, history, sightings);
        this.faults = new ClusterFaults(dice.fork(), cluster);
    }

    void run() {
        if (!dice.oneIn(5)) {
            recover();
        }
        workUnderFaults();
        faults.end();
        recover();
        if (cluster.sabotage().isAllWhole() && dice.flip()) {
            new Drill(dice.fork(), cluster, crowd, history).run();
            sightings.note(Sightings.Event.DRILL);
            recover();
        }
        while (!drain()) {
            recover();
        }
        history.finish(dice);
        count();
    }

    private void workAlone(Machine machine) {
        sightings.note(Sightings.Event.LONE_START);
        machine.start();
        crowd.connect(machine);
        for (int left = dice.below(40); left > 0; left--) {
            crowd.act();
            machine.stepNode();
            machine.stepBackground();
            crowd.readAll();
            machine.hardware().time().advance(dice.pick(1, 100));
        }
        machine.cutPower();
    }

    private void workUnderFaults() {
        Choices<Runnable> events = new Choices<Runnable>(dice)
                .always(20, crowd::act)
                .always(10, crowd::read)
                .always(60, () -> dice.among(cluster.members()).step(() -> !dice.oneIn(3)))
                .always(4, this::passTime)
                .always(2, this::runSmoothly)
                .always(4, this::connect)
                .often(1, crowd::disconnect)
                .always(1, faults::strike)
                .always(1, this::strikeMidway)
                .always(5, faults::relent);
        for (int left = dice.pick(300, 800, 1_500); left > 0; left--) {
            events.draw().run();
        }
    }

    private void connect() {
        Member member = dice.among(cluster.members());
        if (crowd.size() < MAX_CLIENTS && member.node() != null && (member.isReady() || dice.oneIn(10))) {
            crowd.connect(member);
        }
    }

    private void passTime() {
        cluster.advance(dice.oneIn(50) ? 5_000 : dice.pick(1, 1, 10, 20, 200));
        cluster.members().stream()
                .filter(member -> member.runs(Member.Part.ENGINE))
                .forEach(Machine::probeSleep);
    }

    /** Aims at commands that are on their way. */
    private void strikeMidway() {
        crowd.act();
        crowd.act();
        for (int left = dice.below(4); left > 0; left--) {
            cluster.round();
        }
        if (dice.oneIn(3)) {
            faults.isolateLeader();
            runSmoothly();
        } else {
            faults.strike();
        }
    }

    /** Lets the faults that last have their consequences. */
    private void runSmoothly() {
        for (int left = dice.pick(5, 20, 80); left > 0; left--) {
            if (!cluster.round()) {
                cluster.leap();
                if (dice.oneIn(3)) {
                    crowd.act();
                }
            }
        }
    }

    /** Without faults, the cluster must come to serve on every node by itself. */
    private void recover() {
        do {
            cluster.runUntil(
                    () -> {
                        cluster.members().stream()
                                .filter(member -> member.node() == null)
                                .forEach(Member::start);
                        return isHealthy();
                    },
                    RECOVERY_MILLIS,
                    "the cluster does not recover");
            cluster.runFor(CALM_MILLIS);
        } while (!isHealthy());
    }

    private boolean isHealthy() {
        return cluster.agreement().isStable()
                && cluster.reign().filter(Reign::isCaughtUp).isPresent()
                && cluster.voters().stream().allMatch(Member::isReady);
    }

    /** Returns false if a node met earlier damage on the way, and so gave up its clients. */
    private boolean drain() {
        // Leases and exclusive queues go first, with their clients.
        crowd.leaveAll();
        cluster.runUntil(() -> history.origins().clients() == 0, RECOVERY_MILLIS, "clients outlive their links");
        if (!isHealthy() || !emptyGroups() || !restAfter(Workload::drain)) {
            return false;
        }
        cluster.voters().forEach(Leftovers::requireNoMessages);
        if (!restAfter(Workload::deleteQueues)) {
            return false;
        }
        crowd.requireUnblocked();
        for (int left = CHECKPOINTS_TO_FREE_THE_JOURNAL; left > 0; left--) {
            if (!restAfter((workload, client) -> {})) {
                return false;
            }
        }
        crowd.leaveAll();
        rest();
        for (Member member : cluster.voters()) {
            Leftovers.requireNoClients(member, crowd.lastingQueues());
            Leftovers.requireShortJournal(member);
            Leftovers.requireSameState(member, cluster.voters().get(0), history.lastBatchUpTo(history.lastIndex()));
        }
        cluster.runFor(QUIET_MILLIS);
        check(cluster.quietMillis() >= 2 * QUIET_MILLIS, "an idle cluster wrote to a disk");
        return true;
    }

    /** A group with members keeps a timer. */
    private boolean emptyGroups() {
        int losses = crowd.losses();
        for (Member member : cluster.voters()) {
            if (history.hasGroupMembers()) {
                crowd.runErrand(() -> member, Workload::emptyGroups);
                cluster.runFor(CALM_MILLIS);
            }
        }
        boolean isHurt = cluster.members().stream().anyMatch(cluster.sabotage()::hasHurt);
        return crowd.losses() == losses && isHealthy() && !(isHurt && history.hasGroupMembers());
    }

    private boolean restAfter(BiConsumer<Workload, Client> errand) {
        boolean isHurt = cluster.members().stream().anyMatch(cluster.sabotage()::hasHurt);
        int losses = crowd.losses();
        crowd.runErrand(() -> dice.among(cluster.voters()), errand);
        rest();
        check(crowd.losses() == losses || isHurt, "a healthy cluster gave up a client");
        crowd.requireAllHeard();
        return crowd.losses() == losses;
    }

    /** Nodes never stop waking for their pulses, so rest is a long spell in which no disk changes. */
    private void rest() {
        cluster.runFor(CALM_MILLIS);
        cluster.runUntil(
                () -> cluster.quietMillis() >= QUIET_MILLIS && !history.hasTimers() && isHealthy(),
                REST_MILLIS,
                "the cluster never comes to rest");
        history.requireSealed();
    }

    private void count() {
        sightings.note(Sightings.Event.COMPACTED_READ, history.streams().removalsMet());
        sightings.note(Sightings.Event.IGNORED_SUBMISSION, history.origins().ignored());
        sightings.note(Sightings.Event.RETIREMENT, history.origins().retiredWithClients());
        sightings.note(
                Sightings.Event.REMOVAL,
                cluster.members().size() - cluster.voters().size());
        for (Member member : cluster.members()) {
            sightings.note(Sightings.Event.CATCH_UP, member.hardware().tables().imports());
            sightings.note(
                    Sightings.Event.RESUMED_CATCH_UP, member.hardware().tables().resumedImports());
        }
    }
}
