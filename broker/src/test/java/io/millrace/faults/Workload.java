package io.millrace.faults;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The clients of a run, spread over the nodes. One thread drives it. */
final class Workload implements AutoCloseable {
    private static final int CLIENTS_PER_JOB = 3;
    private static final Map<String, Object> QUEUE_ARGUMENTS = Map.of("x-queue-type", "quorum", "x-delivery-limit", -1);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration DRAIN_BOUND = Duration.ofMinutes(20);
    private static final Duration QUIET = Duration.ofSeconds(1);

    private final History history;
    private final Violations violations;
    private final SplittableRandom random;
    private final Map<Client, ConfirmMeter> publishers = new LinkedHashMap<>();
    private final Map<Route, List<Client>> consumers = new EnumMap<>(Route.class);
    private final LongAdder deliveries = new LongAdder();
    private volatile Supplier<List<Member>> nodes;
    private int slots;

    Workload(Supplier<List<Member>> nodes, History history, Violations violations, SplittableRandom random) {
        this.nodes = nodes;
        this.history = history;
        this.violations = violations;
        this.random = random;
    }

    void declare() throws IOException, TimeoutException {
        try (Connection connection = Client.connect(nodes.get().get(0))) {
            Channel channel = connection.createChannel();
            for (String queue : queues()) {
                channel.queueDeclare(queue, true, false, false, QUEUE_ARGUMENTS);
            }
            for (String queue : Route.FANOUT.queues()) {
                channel.queueBind(queue, Route.FANOUT_EXCHANGE, "");
            }
        }
    }

    /** Starts publishers and consumers on each of the routes. */
    void run(Load load, Route... routes) {
        for (Route route : routes) {
            consume(route, load);
            publish(route, load);
        }
    }

    void publish(Route route, Load load) {
        for (int count = 0; count < CLIENTS_PER_JOB; count++) {
            ConfirmMeter meter = new ConfirmMeter(System::nanoTime);
            publishers.put(start(new Publishing(route, load, history, meter, random.split())), meter);
        }
    }

    /** Does nothing if the route has consumers. */
    void consume(Route route, Load load) {
        consumers.computeIfAbsent(
                route,
                absent -> route.queues().stream()
                        .flatMap(queue -> Collections.nCopies(CLIENTS_PER_JOB, queue).stream())
                        .map(queue -> start(new Consuming(queue, load, history, deliveries, random.split())))
                        .toList());
    }

    void stopPublishing() {
        stop(publishers.keySet());
        publishers.clear();
    }

    void stopConsuming(Route route) {
        stop(consumers.getOrDefault(route, List.of()));
        consumers.remove(route);
    }

    /** Moves all clients, present and future, to these nodes. */
    void confineTo(List<Member> chosen) {
        nodes = () -> chosen;
        spread();
    }

    /** Brings every client back to its home node, so that all nodes bear load again. All must be ready. */
    void spread() {
        Poll.until(
                "every client to connect to its home node",
                PATIENCE,
                () -> clients().filter(client -> !client.sendHome()).toList().isEmpty());
    }

    Watch watch() {
        return new Watch(clients().toList(), List.copyOf(publishers.values()));
    }

    /** Watches the clients that are now connected to any of these nodes. */
    Watch watch(List<Member> watched) {
        List<Client> clients = clients()
                .filter(client -> client.node().filter(watched::contains).isPresent())
                .toList();
        return new Watch(
                clients,
                clients.stream()
                        .filter(publishers::containsKey)
                        .map(publishers::get)
                        .toList());
    }

    long deliveries() {
        return deliveries.sum();
    }

    /** Stops publishing, consumes all that is left, and checks that nothing is missing. */
    void drain() throws IOException, TimeoutException {
        stopPublishing();
        for (Route route : Route.values()) {
            consume(route, Load.FILLING);
        }
        long startNanos = System.nanoTime();
        long lastDeliveryNanos = startNanos;
        while (Poll.since(lastDeliveryNanos).compareTo(PATIENCE) < 0) {
            if (Poll.since(startNanos).compareTo(DRAIN_BOUND) > 0) {
                throw new TimeoutException("deliveries did not end in " + DRAIN_BOUND.toMinutes() + " minutes");
            }
            long before = deliveries();
            Poll.sleep(QUIET);
            if (deliveries() > before) {
                lastDeliveryNanos = System.nanoTime();
            } else if (history.isDrained() && waiting() == 0) {
                break;
            }
        }
        for (Route route : Route.values()) {
            stopConsuming(route);
        }
        long left = waiting();
        if (left > 0) {
            violations.add(Rule.STALLED, left + " messages wait, and are not delivered");
        }
        history.checkDrained();
    }

    /** It does not wait, as a client may hang on a frozen node until that is killed. */
    @Override
    public void close() {
        clients().forEach(Client::stop);
    }

    private long waiting() throws IOException, TimeoutException {
        try (Connection connection = Client.connect(nodes.get().get(0))) {
            Channel channel = connection.createChannel();
            long waiting = 0;
            for (String queue : queues()) {
                waiting += channel.messageCount(queue);
            }
            return waiting;
        }
    }

    private Client start(Client.Job job) {
        return new Client(slots++, () -> nodes.get(), job, violations);
    }

    private Stream<Client> clients() {
        return Stream.concat(
                publishers.keySet().stream(), consumers.values().stream().flatMap(List::stream));
    }

    private static void stop(Collection<Client> clients) {
        clients.forEach(Client::stop);
        clients.forEach(Client::awaitStopped);
    }

    private static List<String> queues() {
        return Stream.of(Route.values())
                .flatMap(route -> route.queues().stream())
                .toList();
    }
}
