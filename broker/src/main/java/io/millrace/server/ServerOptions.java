package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.Configure;
import io.millrace.journal.peer.MeshSettings;
import io.millrace.message.Envelope;
import io.millrace.node.Budgets;
import io.millrace.node.NodeSettings;
import io.millrace.node.access.Browsers;
import io.millrace.node.access.LoginSettings;
import io.millrace.node.access.Passwords;
import io.millrace.protocol.amqp091.AmqpSettings;
import io.millrace.store.disk.Disk;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings, checked and in the form that the parts of the server take.
 *
 * @param mesh null for a lone node
 * @param tls null if no port of the clients has it
 */
record ServerOptions(
        Path data,
        @Nullable Path definitions,
        List<InetAddress> addresses,
        LoginSettings logins,
        Configure engine,
        Set<String> skippedCommands,
        long diskReserveBytes,
        ActivityOptions activity,
        boolean express,
        int nodeId,
        @Nullable MeshSettings mesh,
        @Nullable TlsOptions tls,
        Ports httpPorts,
        Ports amqpPorts,
        AmqpSettings amqp,
        StompOptions stomp,
        KafkaOptions kafka,
        AwsOptions aws) {

    static final int MAX_PORT = 65_535;

    private static final Logger LOG = LoggerFactory.getLogger(ServerOptions.class);
    /** About four times what a lease takes. */
    private static final int HEAP_BYTES_PER_LEASE = 256;

    private static final Duration TEN_YEARS = Duration.ofMillis(Envelope.MAX_TTL_MILLIS);

    static ServerOptions of(Settings settings) {
        List<InetAddress> addresses = addresses(settings);
        String user = settings.text(Setting.ADMIN_USER);
        String password = settings.text(Setting.ADMIN_PASSWORD);
        if (user.isEmpty() != password.isEmpty()) {
            throw new BadSettingException("admin.user and admin.password must be set together");
        }
        boolean dev = settings.flag(Setting.DEV);
        if (user.isEmpty() && !dev && !addresses.stream().allMatch(InetAddress::isLoopbackAddress)) {
            throw new BadSettingException("other machines could log in as guest on " + settings.text(Setting.BIND)
                    + "; set admin.user and admin.password, or allow that with --dev");
        }
        List<String> hosts = settings.list(Setting.VIRTUAL_HOSTS);
        settings.check(
                Setting.VIRTUAL_HOSTS,
                "one or more names of up to 255 bytes",
                hosts,
                !hosts.isEmpty() && hosts.stream().allMatch(host -> host.getBytes(UTF_8).length <= 255));
        List<String> skipped = settings.list(Setting.SKIP_COMMANDS);
        settings.check(
                Setting.SKIP_COMMANDS,
                "commands such as 1042:7",
                skipped,
                skipped.stream().allMatch(name -> name.matches("\\d+:\\d+")));
        String data = settings.text(Setting.DATA);
        int maxUnacknowledged = settings.integer(Setting.MAX_UNACKNOWLEDGED, 0, Integer.MAX_VALUE);
        ClusterSettings cluster = new ClusterSettings(settings, InetAddress::getByName);
        MeshSettings mesh = cluster.mesh(addresses.get(0));
        boolean express = settings.flag(Setting.EXPRESS);
        if (express && mesh != null) {
            throw new BadSettingException(
                    "express is only for a lone node; a cluster confirms what a majority has synced");
        }
        Path folder = Path.of(settings.check(Setting.DATA, "a folder", data, !data.isBlank()))
                .toAbsolutePath()
                .normalize();
        TlsOptions tls = TlsOptions.of(settings);
        Ports kafkaPorts = Ports.of(settings, Setting.KAFKA_ENABLED, Setting.KAFKA_PORT, Setting.KAFKA_TLS_PORT);
        KafkaOptions kafka = KafkaOptions.of(
                settings,
                settings.flag(Setting.KAFKA_ENABLED)
                        ? new KafkaListeners(settings, addresses, mesh).all(kafkaPorts)
                        : List.of(),
                folder,
                cluster.nodeId());
        AmqpSettings amqp = amqp(settings);
        return new ServerOptions(
                folder,
                settings.text(Setting.DEFINITIONS).isEmpty() ? null : Path.of(settings.text(Setting.DEFINITIONS)),
                addresses,
                new LoginSettings(
                        user.isEmpty() ? LoginSettings.GUEST : user,
                        user.isEmpty() ? LoginSettings.GUEST : password,
                        dev || LoginSettings.isGuest(user, password),
                        settings.integer(Setting.PASSWORD_ITERATIONS, 1, Passwords.MAX_ITERATIONS),
                        new Browsers(settings.list(Setting.HOST_NAMES))),
                new Configure(
                        hosts,
                        settings.duration(Setting.CONSUMER_TIMEOUT, Duration.ZERO, TEN_YEARS)
                                .toMillis(),
                        maxUnacknowledged > 0
                                ? maxUnacknowledged
                                : Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_LEASE,
                        kafka.streams(),
                        KafkaGroupOptions.rules(settings)),
                Set.copyOf(skipped),
                settings.bytes(Setting.DISK_RESERVE, 0, 1L << 60),
                ActivityOptions.of(settings),
                express,
                cluster.nodeId(),
                mesh,
                tls,
                Ports.of(settings, Setting.HTTP_ENABLED, Setting.HTTP_PORT, Setting.HTTP_TLS_PORT),
                Ports.of(settings, Setting.AMQP_ENABLED, Setting.AMQP_PORT, Setting.AMQP_TLS_PORT),
                amqp,
                StompOptions.of(settings, amqp.maxMessageBytes(), amqp.maxTransactionBytes()),
                kafka,
                AwsOptions.of(
                        settings,
                        Ports.of(settings, Setting.AWS_ENABLED, Setting.AWS_PORT, Setting.AWS_TLS_PORT),
                        addresses));
    }

    NodeSettings node(Disk disk) {
        Budgets budgets = Budgets.forMachine(Runtime.getRuntime().maxMemory(), disk.totalBytes(), diskReserveBytes);
        return new NodeSettings(nodeId, engine, skippedCommands, budgets, activity.limits(disk.totalBytes()));
    }

    @Override
    public String toString() {
        return "the options of the server in " + data;
    }

    /** IPv4, and IPv6 where there is one. */
    static List<InetAddress> loopback() {
        InetAddress v4 = NetUtil.LOCALHOST4;
        InetAddress v6 = NetUtil.LOCALHOST6;
        try {
            return NetworkInterface.getByInetAddress(v6) == null ? List.of(v4) : List.of(v4, v6);
        } catch (SocketException e) {
            return List.of(v4);
        }
    }

    /** Where guest is the administrator, the setting dev has its effect through guest. */
    static boolean allowsAnonymous(Settings settings, Setting setting) {
        return settings.flag(setting)
                || (settings.flag(Setting.DEV)
                        && !settings.text(Setting.ADMIN_USER).isEmpty());
    }

    /** The one in which a protocol without virtual hosts works. */
    static String virtualHost(Settings settings, Setting setting) {
        List<String> hosts = settings.list(Setting.VIRTUAL_HOSTS);
        String host = settings.text(setting).strip();
        if (settings.isDefault(setting) && !hosts.contains(host)) {
            return hosts.get(0);
        }
        return settings.check(setting, "one of virtual-hosts, which are " + hosts, host, hosts.contains(host));
    }

    private static AmqpSettings amqp(Settings settings) {
        Duration heartbeat = settings.duration(Setting.AMQP_HEARTBEAT, Duration.ZERO, Duration.ofSeconds(65_535));
        settings.check(Setting.AMQP_HEARTBEAT, "whole seconds", heartbeat, heartbeat.toNanosPart() == 0);
        return new AmqpSettings(
                settings.text(Setting.AMQP_PRODUCT),
                settings.text(Setting.AMQP_VERSION),
                (int) heartbeat.toSeconds(),
                (int) settings.bytes(Setting.AMQP_MAX_FRAME_SIZE, 4096, 1 << 20),
                settings.integer(Setting.AMQP_MAX_CHANNELS, 1, 65_535),
                settings.integer(Setting.AMQP_MAX_CONNECTIONS, 1, Integer.MAX_VALUE),
                (int) withinHeap(settings, Setting.MAX_MESSAGE_SIZE),
                withinHeap(settings, Setting.MAX_TRANSACTION_SIZE),
                settings.duration(Setting.AMQP_HANDSHAKE_TIMEOUT, Duration.ofMillis(1), Duration.ofHours(1)));
    }

    private static long withinHeap(Settings settings, Setting setting) {
        long wanted = settings.bytes(setting, 1, 512 << 20);
        // A leader holds a copy of a batch for each follower.
        int share = settings.list(Setting.CLUSTER_MEMBERS).isEmpty() ? 8 : 16;
        long possible = Runtime.getRuntime().maxMemory() / share;
        if (wanted > possible) {
            LOG.warn("{} is lowered to {} bytes, 1/{} of the heap", setting.key(), possible, share);
        }
        return Math.min(wanted, possible);
    }

    private static List<InetAddress> addresses(Settings settings) {
        String bind = settings.text(Setting.BIND).strip();
        try {
            return bind.isEmpty() ? loopback() : List.of(InetAddress.getByName(bind));
        } catch (UnknownHostException e) {
            throw settings.invalid(Setting.BIND, "an address of this machine");
        }
    }
}
