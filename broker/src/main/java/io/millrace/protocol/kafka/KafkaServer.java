package io.millrace.protocol.kafka;

import io.millrace.node.Authenticator;
import io.millrace.node.ClusterControl;
import io.millrace.node.Node;
import io.millrace.protocol.kafka.admin.AdminApis;
import io.millrace.protocol.kafka.admin.ConfigApis;
import io.millrace.protocol.kafka.api.Apis;
import io.millrace.protocol.kafka.api.KafkaSettings;
import io.millrace.protocol.kafka.group.GroupApis;
import io.millrace.protocol.kafka.group.Sessions;
import io.millrace.protocol.kafka.metadata.MetadataApis;
import io.millrace.protocol.kafka.records.RecordApis;
import io.millrace.protocol.kafka.share.ShareApis;
import io.millrace.protocol.kafka.transaction.TransactionApis;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Serves the Kafka protocol on the sockets that it is given. */
public final class KafkaServer {
    private final KafkaSettings settings;
    private final Node node;
    private final Authenticator authenticator;
    private final Sessions sessions;
    private final ClusterControl cluster;
    private final ChannelGroup sockets = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE);
    private @Nullable Apis apis;

    /** @param timer keeps time for the members of groups */
    public KafkaServer(
            KafkaSettings settings,
            Node node,
            Authenticator authenticator,
            ClusterControl cluster,
            ScheduledExecutorService timer) {
        this.authenticator = authenticator;
        this.settings = settings;
        this.node = node;
        this.cluster = cluster;
        this.sessions = new Sessions(node, settings.virtualHost(), timer);
    }

    /** Call it once the node takes clients. */
    public void start() {
        sessions.start();
    }

    /** Takes over a socket that the listener of this name has just accepted. */
    public void accept(Channel socket, String listener, boolean requiresSasl) {
        if (sockets.size() >= settings.maxConnections()) {
            var unused = socket.close();
            return;
        }
        sockets.add(socket);
        socket.pipeline().addLast(new KafkaConnection(this, socket, listener, requiresSasl));
    }

    public void closeConnections(Duration patience) {
        sockets.close().awaitUninterruptibly(patience.toMillis());
    }

    KafkaSettings settings() {
        return settings;
    }

    Authenticator authenticator() {
        return authenticator;
    }

    Node node() {
        return node;
    }

    /** Made for the first request, since loading the protocol's classes would slow every start. */
    synchronized Apis apis() {
        if (apis == null) {
            apis = new Apis();
            MetadataApis.addTo(apis);
            Login.addTo(apis);
            AdminApis.addTo(apis, cluster);
            ConfigApis configs = ConfigApis.addTo(apis);
            RecordApis.addTo(apis);
            TransactionApis.addTo(apis);
            GroupApis.addTo(apis, configs, sessions);
            ShareApis.addTo(apis, sessions);
        }
        return apis;
    }
}
