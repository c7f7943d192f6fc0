package io.millrace.server;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.JaroWinklerSimilarity;

/** Every setting of the server, with its default. */
enum Setting {
    DATA("data", "data", "The data folder."),
    BIND("bind", "", "The address to listen on. Empty means loopback, IPv4 and IPv6."),
    PORT_OFFSET("port-offset", "0", "Added to every port."),
    DEV("dev", "false", "Allows guest/guest on any address."),
    ADMIN_USER("admin.user", "", "The user who may log in, in place of guest."),
    ADMIN_PASSWORD("admin.password", "", "That user's password."),
    VIRTUAL_HOSTS("virtual-hosts", "/", "Created at start-up if they are missing. None is ever deleted."),
    CONSUMER_TIMEOUT("consumer-timeout", "30m", "How long a delivery may stay unacknowledged. 0 means for ever."),
    MAX_UNACKNOWLEDGED(
            "max-unacknowledged",
            "0",
            "At this many deliveries in all, channels that hold 1,000 get no more. 0 means 4,096 for each MiB of heap."),
    MAX_MESSAGE_SIZE("max-message-size", "16MiB", "The largest body, up to 1/8 of the heap; 1/16 in a cluster."),
    MAX_TRANSACTION_SIZE(
            "max-transaction-size",
            "32MiB",
            "The most that a transaction publishes, up to 1/8 of the heap; 1/16 in a cluster."),
    DISK_RESERVE(
            "disk.reserve",
            "0",
            "Publishers are blocked when less is free. 0 means a quarter of the disk, at most 512 MiB."),
    SKIP_COMMANDS("recovery.skip-commands", "", "Journal commands to leave out, as an error at start-up names them."),
    NODE_ID("node-id", "1", "Which member of the cluster this node is."),
    CLUSTER_MEMBERS("cluster.members", "", "Every node, as ID@HOST:PORT. Empty means a lone node."),
    CLUSTER_SECRET(
            "cluster.secret", "", "The same on every node, and of 16 characters or more. Needed beyond loopback."),
    HTTP_ENABLED("http.enabled", "true", "Whether to serve the health checks and the HTTP API."),
    HTTP_PORT("http.port", "15672", "0 means any free port."),
    AMQP_ENABLED("amqp.enabled", "true", "Whether to serve AMQP 0-9-1."),
    AMQP_PORT("amqp.port", "5672", "0 means any free port."),
    AMQP_PRODUCT("amqp.product", "Millrace", "The server's name, as clients are told."),
    AMQP_VERSION(
            "amqp.version",
            "4.2.5",
            "The server's version, as clients are told: the RabbitMQ release that it matches."),
    AMQP_HEARTBEAT(
            "amqp.heartbeat", "60s", "The heartbeat interval proposed to clients, in whole seconds. 0 proposes none."),
    AMQP_HANDSHAKE_TIMEOUT("amqp.handshake-timeout", "10s", "How long a client may take to log in."),
    AMQP_MAX_FRAME_SIZE("amqp.max-frame-size", "128KiB", "The largest frame, which also bounds a message's headers."),
    AMQP_MAX_CHANNELS("amqp.max-channels", "2047", "For each connection."),
    AMQP_MAX_CONNECTIONS("amqp.max-connections", "20000", "For this node."),
    KAFKA_ENABLED("kafka.enabled", "true", "Whether to serve the Kafka protocol."),
    KAFKA_PORT("kafka.port", "9092", "0 means any free port."),
    KAFKA_AUTO_CREATE("kafka.auto.create.topics.enable", "true", "Whether a topic is created on first use."),
    KAFKA_PARTITIONS("kafka.num.partitions", "1", "For a topic that is created without a number."),
    KAFKA_RETENTION("kafka.log.retention.ms", "604800000", "The default of retention.ms. -1 means for ever.");

    private final String key;
    private final String defaultValue;
    private final String description;

    Setting(String key, String defaultValue, String description) {
        this.key = key;
        this.defaultValue = defaultValue;
        this.description = description;
    }

    /** Ignores letter case, and takes an underscore for a hyphen. */
    static Setting withKey(String typed, String source) {
        String key = typed.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        Setting nearest = Collections.min(
                Arrays.asList(values()),
                Comparator.comparing((Setting setting) -> !setting.key.equals(key))
                        .thenComparing(setting -> -setting.likeness(key)));
        if (!nearest.key.equals(key)) {
            throw new BadSettingException(
                    "unknown setting '" + typed + "' (" + source + "); did you mean '" + nearest.key + "'?");
        }
        return nearest;
    }

    String key() {
        return key;
    }

    String variable() {
        return "MILLRACE_" + key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    String defaultValue() {
        return defaultValue;
    }

    String description() {
        return description;
    }

    boolean isSecret() {
        return this == ADMIN_PASSWORD || this == CLUSTER_SECRET;
    }

    /** The name of a group, such as {@code cluster}, is equally like all its settings, so the first is suggested. */
    private double likeness(String typed) {
        return key.startsWith(typed + ".") ? 1 : new JaroWinklerSimilarity().apply(typed, key);
    }
}
