package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.AdminServer;
import io.millrace.admin.management.ManagementApi;
import io.millrace.engine.CommandFailedException;
import io.millrace.federation.Federation;
import io.millrace.federation.ShovelApi;
import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.node.NodeRunner;
import io.millrace.protocol.aws.AwsServer;
import io.millrace.protocol.kafka.KafkaServer;
import io.millrace.protocol.stomp.StompServer;
import io.millrace.store.disk.DamageException;
import io.millrace.tls.BadPemException;
import io.millrace.tls.Credentials;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A running broker: its data folder, its node and its front ends. */
final class Server implements AutoCloseable {
    private static final Duration HANG_UP_PATIENCE = Duration.ofSeconds(2);

    private final ServerOptions options;
    private final DataFolder folder;
    private final NodeRunner runner;
    private final Network network;
    private final Authenticator authenticator;
    private final CompletableFuture<Boolean> serving = new CompletableFuture<>();
    private final ManagementApi management;
    private final StompServer stomp;
    private final AmqpPort amqp;
    private final Federation federation;
    private final KafkaServer kafka;
    private final AwsServer aws;
    private final Listening httpAddresses;
    private Listening amqpAddresses = Listening.NOWHERE;
    private Listening stompAddresses = Listening.NOWHERE;
    private Listening awsAddresses = Listening.NOWHERE;
    private final Map<String, List<InetSocketAddress>> kafkaAddresses = new HashMap<>();
    private boolean closed;
    private volatile boolean couldNotListen;

    /** Opens the data and the HTTP port. Clients are served only after {@link #awaitReady}. */
    Server(ServerOptions options) {
        this.options = options;
        this.folder = new DataFolder(options.data());
        Credentials credentials;
        try {
            credentials = options.tls() == null
                    ? null
                    : Credentials.following(options.tls().files());
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
        this.authenticator = new Authenticator(options.logins());
        // The HTTP port is made beside the node, since each takes a while.
        CompletableFuture<AdminServer> routing = CompletableFuture.supplyAsync(() -> newAdminServer(authenticator));
        CompletableFuture<Network> starting =
                CompletableFuture.supplyAsync(() -> new Network(options.tls(), credentials));
        // Probes are answered while the node recovers its data.
        CompletableFuture<Listening> http = starting.thenCombine(
                routing,
                (loops, routed) ->
                        loops.listen(Network.HTTP, options.addresses(), options.httpPorts(), routed::accept));
        try {
            this.runner = new NodeRunner(folder.shard(), options::node, options.mesh(), options.express());
        } catch (RuntimeException e) {
            http.exceptionally(lesserFailure -> Listening.NOWHERE).join();
            starting.join().close();
            folder.close();
            throw explain(e);
        }
        this.network = starting.join();
        authenticator.attach(runner.node());
        runner.borrowFrom(network::currentLoop);
        this.stomp = new StompServer(options.stomp().frontEnd(), runner.node(), authenticator);
        this.amqp = new AmqpPort(options.amqp(), runner.node(), authenticator);
        this.kafka = new KafkaServer(
                options.kafka().frontEnd(), runner.node(), authenticator, runner.control(), network.anyLoop());
        this.aws = new AwsServer(options.aws().frontEnd(), runner.node(), authenticator);
        this.federation = new Federation(
                runner.node(),
                network.anyLoop(),
                amqp.amqp091(),
                authenticator,
                options.logins().user());

        try {
            this.httpAddresses = http.join();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        AdminServer admin = routing.join();
        admin.attach(runner.node(), network.anyLoop());
        admin.attach(runner.control());
        admin.attach(new RunningFacts(this, options, credentials));
        this.management = admin.management();
    }

    /**
     * Waits until the node takes clients, which in a cluster needs a majority, and only then opens their ports, since scripts
     * take an open port for a ready server. Returns false if the server was closed first.
     */
    boolean awaitReady() {
        runner.readyOrEnded().exceptionally(reportedByAwaitEnd -> null).join();
        CompletableFuture<?> announced;
        try {
            announced = openPorts();
        } catch (RuntimeException e) {
            couldNotListen = true;
            throw e;
        }
        if (announced != null) {
            CompletableFuture.anyOf(announced, runner.ended())
                    .exceptionally(reportedByAwaitEnd -> null)
                    .join();
        }
        if (announced == null || !announced.isDone()) {
            awaitEnd();
            return false;
        }
        serving.complete(true);
        federation.start();
        return true;
    }

    NodeRunner runner() {
        return runner;
    }

    Node node() {
        return runner.node();
    }

    Listening httpAddresses() {
        return httpAddresses;
    }

    synchronized Listening amqpAddresses() {
        return amqpAddresses;
    }

    synchronized Listening stompAddresses() {
        return stompAddresses;
    }

    synchronized Listening awsAddresses() {
        return awsAddresses;
    }

    synchronized List<InetSocketAddress> kafkaAddresses(String listener) {
        return kafkaAddresses.getOrDefault(listener, List.of());
    }

    /** Returns when the node has stopped, or throws what stopped it. */
    void awaitEnd() {
        try {
            runner.ended().join();
        } catch (CompletionException e) {
            throw explain(requireNonNull(e.getCause()));
        }
    }

    boolean hasFailed() {
        return couldNotListen || runner.ended().isCompletedExceptionally();
    }

    /** The node stops before its clients are closed, so that it does not take them to have left of their own will. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            network.stopListening();
            federation.close();
            runner.close();
            kafka.closeConnections(HANG_UP_PATIENCE);
            aws.closeConnections(HANG_UP_PATIENCE);
            stomp.closeConnections(HANG_UP_PATIENCE);
            amqp.closeConnections(HANG_UP_PATIENCE);
            network.close();
            folder.close();
        }
    }

    /** Returns null if it is too late. The future completes when the cluster knows of them. */
    private synchronized @Nullable CompletableFuture<?> openPorts() {
        if (closed || runner.ended().isDone()) {
            return null;
        }
        CompletableFuture<?> seeded = authenticator.seed(options.nodeId(), network.anyLoop(), serving);
        if (options.definitions() != null) {
            seeded.join();
            StartingDefinitions.apply(options.definitions(), management, authenticator, options.logins());
        }
        amqpAddresses = network.listen("AMQP", options.addresses(), options.amqpPorts(), amqp::accept);
        stompAddresses =
                network.listen("STOMP", options.addresses(), options.stomp().ports(), stomp::accept);
        awsAddresses = network.listen(
                Network.AWS, options.aws().addresses(), options.aws().ports(), aws::accept);
        if (options.aws().ports().isAnyOpen()) {
            aws.start();
        }
        SortedMap<String, String> endpoints = new TreeMap<>();
        for (KafkaListeners.Listener listener : options.kafka().listeners()) {
            List<InetSocketAddress> bound = network.listen(
                            "Kafka",
                            listener.addresses(),
                            listener.ports(),
                            socket -> kafka.accept(socket, listener.name(), listener.sasl()))
                    .all();
            kafkaAddresses.put(listener.name(), bound);
            endpoints.put(listener.name(), listener.endpoint(bound.get(0).getPort()));
        }
        if (!endpoints.isEmpty()) {
            kafka.start();
        }
        return CompletableFuture.allOf(seeded, runner.node().announce(endpoints));
    }

    private static AdminServer newAdminServer(Authenticator authenticator) {
        AdminServer admin = new AdminServer(authenticator);
        ShovelApi shovels = new ShovelApi(admin::broker);
        shovels.addTo(admin.routes());
        admin.register(shovels);
        return admin;
    }

    private static RuntimeException explain(Throwable failure) {
        if (failure instanceof CommandFailedException failed) {
            LoggerFactory.getLogger(Server.class).error("A command failed", failed);
            return new IllegalStateException(
                    failed.getMessage() + "; as a last resort, start with --set " + Setting.SKIP_COMMANDS.key() + "="
                            + failed.command(),
                    failed);
        }
        if (failure instanceof DamageException
                || failure instanceof BadPemException
                || failure instanceof UncheckedIOException) {
            return (RuntimeException) failure;
        }
        LoggerFactory.getLogger(Server.class).error("The node has stopped", failure);
        return new IllegalStateException(String.valueOf(failure.getMessage()), failure);
    }
}
