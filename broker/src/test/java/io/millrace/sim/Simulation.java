package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Configure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** One seed's story: clients work while things go wrong, then the faults stop and everything must come right. */
final class Simulation {
    private static final int MAX_CLIENTS = 4;
    private static final int SEEDS_PER_FLOOD = 200;
    private static final int MAX_TURNS_TO_REST = 100_000;

    /** @param pace how many effects it reads at a time */
    private record Player(Client client, Workload workload, int pace) {}

    private final Dice dice;
    private final FakeTime time = new FakeTime();
    private final List<Workload> workloads;
    private final Machine machine;
    private final Faults faults;
    private final List<Player> players = new ArrayList<>();
    private int lastUser;

    Simulation(long seed) {
        dice = new Dice(seed);
        Messages messages = new Messages();
        Workload modelled = new Traffic(dice.fork(), Model.HOST, messages);
        Workload wild = new Traffic(dice.fork(), "wild", messages);
        if (seed % SEEDS_PER_FLOOD == 0) {
            workloads = List.of(new Flood(dice.fork(), messages), wild);
        } else {
            workloads = dice.pick(List.of(modelled), List.of(modelled), List.of(modelled, wild), List.of(wild));
        }
        Configure configuration = new Configure(
                workloads.stream().map(Workload::host).toList(),
                dice.pick(0, 2_000, 60_000),
                dice.pick(1_500, 1_000_000));
        machine = new Machine(
                dice.fork(), time, configuration, () -> List.of(new Integrity(), new Model(), new Flood.Tally()));
        faults = new Faults(dice.fork(), machine, time);
    }

    void run() {
        workUnderFaults();
        faults.end();
        while (!drain()) {
            players.clear();
        }
        machine.history().finish();
        for (int twins = dice.pick(1, 1, 1, 2); twins > 0; twins--) {
            new Twin(dice.fork(), machine.history()).replay();
        }
    }

    private void workUnderFaults() {
        Choices<Runnable> events = new Choices<Runnable>(dice)
                .always(30, this::act)
                .always(20, this::read)
                .always(50, machine::stepNode)
                .always(12, machine::stepBackground)
                .always(5, machine::stepBodyReads)
                .always(4, this::passTime)
                .always(2, this::connect)
                .often(1, this::disconnect)
                .often(2, faults::strike);
        for (int left = dice.pick(150, 400, 800); left > 0; left--) {
            if (machine.node() == null) {
                players.clear();
                time.advance(dice.pick(0, 100, 10_000));
                faults.beforeStart();
                machine.start();
            } else if (players.isEmpty()) {
                connect();
            } else {
                events.draw().run();
            }
        }
    }

    private void connect() {
        if (players.size() < MAX_CLIENTS) {
            join(dice.among(workloads), dice.pick(1, 10, 100, 100));
        }
    }

    private Client join(Workload workload, int pace) {
        Client client = new Client(machine.node(), workload.host(), "user" + ++lastUser, machine.history());
        players.add(new Player(client, workload, pace));
        return client;
    }

    private void disconnect() {
        players.remove(dice.below(players.size())).client().close();
    }

    private void act() {
        Player player = dice.among(players);
        List<Client.Session> sessions = player.client().sessions();
        if (sessions.isEmpty() || (sessions.size() < 3 && dice.oneIn(30))) {
            player.workload().greet(player.client().openSession());
        } else {
            player.workload().act(dice.among(sessions));
        }
        player.client().flush();
    }

    private void read() {
        Player player = dice.among(players);
        player.client().read(player.pace());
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
            machine.kill();
            machine.start();
            return false;
        }
        // Leases and exclusive queues go first, with their clients.
        if (!leaveAndRestAfter((workload, client) -> {}, false) || !leaveAndRestAfter(Workload::drain, true)) {
            return false;
        }
        Leftovers.requireNoMessages(machine);
        if (!leaveAndRestAfter(Workload::deleteQueues, true)) {
            return false;
        }
        Client last = players.get(0).client();
        check(last.openSession().mayPublish(), "publishers stay blocked");
        players.forEach(player -> player.client().close());
        players.clear();
        if (!rest(true)) {
            return false;
        }
        boolean hasSinks =
                workloads.stream().anyMatch(workload -> workload.host().equals(Model.HOST));
        Leftovers.requireNoClients(machine, hasSinks ? ModelDeadLetters.SINKS.size() : 0);
        long changes = machine.diskChanges();
        time.advance(Duration.ofDays(1).toMillis());
        check(!machine.node().step() && machine.diskChanges() == changes, "an idle node did something");
        return true;
    }

    private boolean leaveAndRestAfter(BiConsumer<Workload, Client> errand, boolean timePasses) {
        players.forEach(player -> player.client().close());
        players.clear();
        for (Workload workload : workloads) {
            Client client = join(workload, Integer.MAX_VALUE);
            errand.accept(workload, client);
            client.flush();
        }
        return rest(timePasses);
    }

    /** Runs until nothing is left to do, either for now or for ever. The node sleeps for exactly as long as it asks. */
    private boolean rest(boolean timePasses) {
        for (int turn = 0; machine.node() != null; turn++) {
            check(turn < MAX_TURNS_TO_REST, "the node never comes to rest");
            boolean busy = machine.stepNode();
            busy |= machine.stepBackground();
            busy |= machine.stepBodyReads();
            for (Player player : players) {
                busy |= machine.node() != null && player.client().read(player.pace());
            }
            if (!busy) {
                if (!timePasses || machine.sleepMillis() == Long.MAX_VALUE) {
                    players.forEach(player -> player.client().requireAllHeard());
                    return true;
                }
                time.advance(machine.sleepMillis());
            }
        }
        return false;
    }
}
