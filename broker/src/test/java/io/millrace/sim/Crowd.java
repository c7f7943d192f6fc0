package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Configure;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.node.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The clients of one seed, and what they do. */
final class Crowd {
    private static final int SEEDS_PER_FLOOD = 200;

    /** @param pace how many effects it reads at a time */
    private record Player(Client client, Machine machine, Node node, Workload workload, int pace) {}

    private final Dice dice;
    private final History history;
    private final List<Workload> workloads;
    private final Configure configuration;
    private final List<Player> players = new ArrayList<>();
    private int lastUser;
    private int losses;

    Crowd(long seed, Dice dice, History history) {
        this.dice = dice;
        this.history = history;
        Messages messages = new Messages();
        Workload modelled = new Traffic(dice.fork(), Model.HOST, messages, history);
        Workload wild = new Traffic(dice.fork(), Nonsense.HOST, messages, history);
        Workload streams = new StreamTraffic(dice.fork(), history);
        if (seed % SEEDS_PER_FLOOD == 0) {
            workloads = List.of(new Flood(dice.fork(), messages), wild);
        } else {
            workloads = dice.pick(
                    List.of(modelled),
                    List.of(modelled),
                    List.of(modelled),
                    List.of(modelled, wild),
                    List.of(new Detours(dice.fork(), messages)),
                    List.of(new LoanTraffic(dice.fork(), messages, history)),
                    List.of(wild),
                    List.of(streams),
                    List.of(streams),
                    List.of(streams, wild));
        }
        // The model cannot tell how much of a budget another host's streams would take.
        long diskBudgetBytes = workloads.size() == 1 && dice.oneIn(4) ? dice.pick(3_000, 15_000) : 0;
        configuration = new Configure(
                workloads.stream().map(Workload::host).toList(),
                dice.pick(0, 2_000, 60_000),
                dice.pick(1_500, 1_000_000),
                new StreamRules(
                        Collections.emptySortedMap(),
                        30,
                        dice.pick(1_000, 10_000),
                        dice.pick(2_000, 10_000),
                        diskBudgetBytes),
                groupRules());
    }

    Configure configuration() {
        return configuration;
    }

    int size() {
        return present().size();
    }

    /** How many clients their nodes have given up. */
    int losses() {
        return losses;
    }

    /** How many queues are left once the workloads have deleted theirs. */
    int lastingQueues() {
        return workloads.stream().anyMatch(workload -> workload.host().equals(Model.HOST))
                ? ModelDeadLetters.SINKS.size()
                : 0;
    }

    Client connect(Machine machine) {
        return join(machine, dice.among(workloads), dice.pick(1, 10, 100, 100));
    }

    void disconnect() {
        withAnyPlayer(this::leave);
    }

    void act() {
        withAnyPlayer(player -> {
            List<Client.Session> sessions = player.client().sessions();
            if (sessions.isEmpty() || (sessions.size() < 3 && dice.oneIn(30))) {
                player.workload().greet(player.client().openSession());
            } else {
                player.workload().act(dice.among(sessions));
            }
            player.client().flush();
        });
    }

    void read() {
        withAnyPlayer(this::read);
    }

    /** Returns whether any client had reason to look. */
    boolean readAll() {
        boolean any = false;
        for (Player player : List.copyOf(present())) {
            any |= read(player);
        }
        return any;
    }

    void leaveAll() {
        List.copyOf(present()).forEach(this::leave);
    }

    /** All clients leave, and a new one for each workload runs the errand. */
    void runErrand(Supplier<? extends Machine> machines, BiConsumer<Workload, Client> errand) {
        leaveAll();
        for (Workload workload : workloads) {
            Client client = join(machines.get(), workload, Integer.MAX_VALUE);
            errand.accept(workload, client);
            client.flush();
        }
    }

    void requireAllHeard() {
        present().forEach(player -> player.client().requireAllHeard());
    }

    void requireUnblocked() {
        present().forEach(player -> check(player.client().openSession().mayPublish(), "publishers stay blocked"));
    }

    private GroupRules groupRules() {
        GroupRules.Limits limits = dice.pick(
                GroupRules.STANDARD.limits(),
                GroupRules.STANDARD.limits(),
                new GroupRules.Limits(3, 2_500, 4_000, 2, 2, 2));
        return new GroupRules(
                dice.pick(0, 100), 1, 60_000, dice.pick(1_000, 5_000), 100, limits, GroupRules.STANDARD.tunables());
    }

    private Client join(Machine machine, Workload workload, int pace) {
        Client client = new Client(machine.node(), workload.host(), "user" + ++lastUser, history);
        players.add(new Player(client, machine, machine.node(), workload, pace));
        return client;
    }

    private boolean read(Player player) {
        boolean looked = player.client().read(player.pace());
        if (player.client().lostBecause() != null) {
            losses++;
            leave(player);
        }
        return looked;
    }

    private void leave(Player player) {
        players.remove(player);
        player.client().close();
    }

    private void withAnyPlayer(Consumer<Player> action) {
        if (size() > 0) {
            action.accept(dice.among(players));
        }
    }

    /** A client goes with its node's process, without a word. */
    private List<Player> present() {
        players.removeIf(player -> !player.node().equals(player.machine().node()));
        return players;
    }
}
