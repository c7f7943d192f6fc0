package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import java.time.Duration;
import java.util.function.BiConsumer;

/** One seed's story of a lone node: clients work while things go wrong, then the faults stop and everything must come right. */
final class Simulation {
    private static final int MAX_CLIENTS = 4;
    private static final int MAX_TURNS_TO_REST = 100_000;

    private final Dice dice;
    private final History history;
    private final Crowd crowd;
    private final FakeTime time;
    private final Machine machine;
    private final Faults faults;

    Simulation(long seed, Sightings sightings) {
        history = new History(sightings);
        dice = new Dice(seed);
        crowd = new Crowd(seed, dice.fork(), history);
        machine = new LoneMachine(dice.fork(), new Hardware(dice.fork()), crowd.configuration(), history);
        time = machine.hardware().time();
        faults = new Faults(dice.fork(), machine);
    }

    void run() {
        workUnderFaults();
        faults.end();
        while (!drain()) {
            machine.kill();
            machine.start();
        }
        history.finish(dice);
    }

    private void workUnderFaults() {
        Choices<Runnable> events = new Choices<Runnable>(dice)
                .always(30, crowd::act)
                .always(20, crowd::read)
                .always(50, machine::stepNode)
                .always(12, machine::stepBackground)
                .always(5, machine::stepBodyReads)
                .always(4, this::passTime)
                .always(2, this::connect)
                .often(1, crowd::disconnect)
                .often(2, faults::strike);
        for (int left = dice.pick(150, 400, 800); left > 0; left--) {
            if (machine.node() == null) {
                time.advance(dice.pick(0, 100, 10_000));
                faults.beforeStart();
                machine.start();
            } else if (crowd.size() == 0) {
                connect();
            } else {
                events.draw().run();
            }
        }
    }

    private void connect() {
        if (crowd.size() < MAX_CLIENTS) {
            crowd.connect(machine);
        }
    }

    /** Now and then it goes just to the end of the node's sleep, or just short of it. */
    private void passTime() {
        long sleep = machine.sleepMillis();
        time.advance(dice.oneIn(4) && sleep < 5_000 ? Math.max(0, sleep - dice.pick(0, 2)) : dice.pick(1, 10, 20, 200));
        machine.probeSleep();
    }

    /** Returns false if the node stopped on the way, as it does when it meets earlier damage. */
    private boolean drain() {
        if (machine.node() == null || machine.isStopping()) {
            return false;
        }
        // Leases and exclusive queues go first, with their clients.
        if (!rest(false)
                || !leaveAndRestAfter(Workload::emptyGroups, false)
                || !leaveAndRestAfter(Workload::drain, true)) {
            return false;
        }
        Leftovers.requireNoMessages(machine);
        Leftovers.requireShortJournal(machine);
        if (!leaveAndRestAfter(Workload::deleteQueues, true)) {
            return false;
        }
        crowd.requireUnblocked();
        crowd.leaveAll();
        if (!rest(true)) {
            return false;
        }
        Leftovers.requireNoClients(machine, crowd.lastingQueues());
        long changes = machine.diskChanges();
        time.advance(Duration.ofDays(1).toMillis());
        check(!machine.node().step() && machine.diskChanges() == changes, "an idle node did something");
        return true;
    }

    private boolean leaveAndRestAfter(BiConsumer<Workload, Client> errand, boolean timePasses) {
        crowd.runErrand(() -> machine, errand);
        return rest(timePasses);
    }

    /** Runs until nothing is left to do, either for now or for ever. The node sleeps for exactly as long as it asks. */
    private boolean rest(boolean timePasses) {
        int losses = crowd.losses();
        for (int turn = 0; machine.node() != null; turn++) {
            check(turn < MAX_TURNS_TO_REST, "the node never comes to rest");
            boolean busy = machine.stepNode();
            busy |= machine.stepBackground();
            busy |= machine.stepBodyReads();
            busy |= crowd.readAll();
            if (!busy) {
                if (!timePasses || machine.sleepMillis() == Long.MAX_VALUE) {
                    check(crowd.losses() == losses, "a lone node gave up a client");
                    crowd.requireAllHeard();
                    return true;
                }
                time.advance(machine.sleepMillis());
            }
        }
        return false;
    }
}
