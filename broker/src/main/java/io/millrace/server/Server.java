package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.AdminServer;
import io.millrace.engine.CommandFailedException;
import io.millrace.engine.Engine;
import io.millrace.journal.peer.PeerAddress;
import io.millrace.node.Authenticator;
import io.millrace.node.Budgets;
import io.millrace.node.ClusterControl;
import io.millrace.node.ClusterStatus;
import io.millrace.node.NodeRunner;
import io.millrace.node.NodeSettings;
import io.millrace.protocol.amqp091.AmqpServer;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A running broker: its data folder, its node and its front ends. */
final class Server implements AutoCloseable {
    private static final Duration HANG_UP_PATIENCE = Duration.ofSeconds(2);

    private final DataFolder folder;
    private final NodeRunner runner;
    private final Network network;
    private final AmqpServer amqp;
    private final List<InetSocketAddress> amqpAddresses;
    private final List<InetSocketAddress> httpAddresses;
    private boolean closed;

    /** Returns once every port serves. */
    Server(ServerOptions options) {
        this.folder = new DataFolder(options.data());
        Authenticator authenticator = Authenticator.only(options.user(), options.password());
        AdminServer admin = new AdminServer(authenticator);
        // Each of the two spends a while loading its native library.
        CompletableFuture<Network> starting = CompletableFuture.supplyAsync(Network::new);
        // Probes are answered while the node recovers its data.
        CompletableFuture<List<InetSocketAddress>> http = starting.thenApply(
                loops -> loops.listen("HTTP", options.addresses(), options.httpPort(), admin::accept));
        try {
            this.runner = new NodeRunner(folder.shard(), disk -> nodeSettings(options, disk));
        } catch (RuntimeException e) {
            http.exceptionally(lesserFailure -> List.of()).join();
            starting.join().close();
            folder.close();
            throw explain(e);
        }
        this.network = starting.join();
        runner.borrowFrom(network::currentLoop);
        this.amqp = new AmqpServer(options.amqp(), runner.node(), authenticator);
        try {
            this.httpAddresses = http.join();
            this.amqpAddresses = network.listen("AMQP", options.addresses(), options.amqpPort(), amqp::accept);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        admin.attach(new LoneNode(options.nodeId(), runner));
    }

    List<InetSocketAddress> httpAddresses() {
        return httpAddresses;
    }

    List<InetSocketAddress> amqpAddresses() {
        return amqpAddresses;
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
        return runner.ended().isCompletedExceptionally();
    }

    /** The node stops before its clients are closed, so that it does not take them to have left of their own will. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            network.stopListening();
            runner.close();
            amqp.closeConnections(HANG_UP_PATIENCE);
            network.close();
            folder.close();
        }
    }

    private static NodeSettings nodeSettings(ServerOptions options, Disk disk) {
        Budgets budgets =
                Budgets.forMachine(Runtime.getRuntime().maxMemory(), disk.totalBytes(), options.diskReserveBytes());
        return new NodeSettings(options.nodeId(), options.engine(), options.skippedCommands(), budgets);
    }

    private static RuntimeException explain(Throwable failure) {
        if (failure instanceof CommandFailedException failed) {
            LoggerFactory.getLogger(Server.class).error("A command failed", failed);
            return new IllegalStateException(
                    failed.getMessage() + "; as a last resort, start with --set " + Setting.SKIP_COMMANDS.key() + "="
                            + failed.command(),
                    failed);
        }
        if (failure instanceof DamageException || failure instanceof UncheckedIOException) {
            return (RuntimeException) failure;
        }
        LoggerFactory.getLogger(Server.class).error("The node has stopped", failure);
        return new IllegalStateException(String.valueOf(failure.getMessage()), failure);
    }

    /** A cluster of one, which cannot change. */
    private record LoneNode(int id, NodeRunner runner) implements ClusterControl {
        @Override
        public @Nullable String whyNotReady() {
            return runner.ended().isDone() ? "stopped" : null;
        }

        @Override
        public ClusterStatus status() {
            ClusterStatus.Member self = new ClusterStatus.Member(
                    id, "", ClusterStatus.Role.LEADER, true, whyNotReady() == null, 0, Engine.FEATURE_LEVEL, false);
            return new ClusterStatus(id, id, 0, Engine.FEATURE_LEVEL, List.of(self));
        }

        @Override
        public CompletableFuture<@Nullable Void> add(int node, PeerAddress address) {
            return refuse();
        }

        @Override
        public CompletableFuture<@Nullable Void> remove(int node) {
            return refuse();
        }

        private static CompletableFuture<@Nullable Void> refuse() {
            return CompletableFuture.failedFuture(new IllegalStateException("this node was started without --cluster"));
        }
    }
}
