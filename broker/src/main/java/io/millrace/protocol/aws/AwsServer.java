package io.millrace.protocol.aws;

import io.millrace.node.Authenticator;
import io.millrace.node.Node;
import io.millrace.protocol.aws.kinesis.Kinesis;
import io.millrace.protocol.aws.sns.Courier;
import io.millrace.protocol.aws.sns.Sns;
import io.millrace.protocol.aws.sqs.Sqs;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves AWS's protocols on the sockets that it is given. */
public final class AwsServer {
    private final AwsSettings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final Courier courier;
    private final ExecutorService workers;
    private final ChannelGroup sockets = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
    private @Nullable Dispatcher dispatcher;

    public AwsServer(AwsSettings settings, Node node, Authenticator authenticator) {
        this(
                settings,
                node,
                authenticator,
                Executors.newFixedThreadPool(2, new DefaultThreadFactory("millrace-aws", true)));
    }

    /** @param workers for what may take long, such as matching filters */
    AwsServer(AwsSettings settings, Node node, Authenticator authenticator, ExecutorService workers) {
        this.workers = workers;
        this.authenticator = authenticator;
        this.settings = settings;
        this.node = node;
        this.courier = new Courier(settings, node);
    }

    /** Call it once the node takes clients. */
    public void start() {
        courier.start();
    }

    /** Takes over a new socket, which must allow half-closure. */
    public void accept(Channel socket) {
        if (sockets.size() >= settings.maxConnections()) {
            var unused = socket.close();
            return;
        }
        sockets.add(socket);
        AwsConnection.install(this, socket);
    }

    public void closeConnections(Duration patience) {
        courier.close();
        sockets.close().awaitUninterruptibly(patience.toMillis());
        workers.shutdownNow();
    }

    AwsSettings settings() {
        return settings;
    }

    Executor workers() {
        return workers;
    }

    Node node() {
        return node;
    }

    /** Made for the first request, since loading the services' classes would slow every start. */
    synchronized Dispatcher dispatcher() {
        if (dispatcher == null) {
            List<Service> services = new ArrayList<>();
            services.add(Sqs.service());
            services.add(Sns.service());
            services.add(Sts.service());
            services.add(Kinesis.service());
            dispatcher = new Dispatcher(settings, authenticator, services);
        }
        return dispatcher;
    }
}
