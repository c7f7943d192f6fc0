package io.millrace.server;

import io.millrace.node.access.Passwords;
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
    DEV("dev", "false", "Allows guest/guest and anonymous Kafka and AWS clients on any address."),
    ADMIN_USER("admin.user", "", "The first administrator, in place of guest."),
    ADMIN_PASSWORD("admin.password", "", "That user's password."),
    PASSWORD_ITERATIONS(
            "password-iterations",
            String.valueOf(Passwords.USUAL_ITERATIONS),
            "Of PBKDF2, in the hash of each new password."),
    HOST_NAMES("host-names", "", "Public names of this server under which guest and anonymous AWS clients are served."),
    VIRTUAL_HOSTS("virtual-hosts", "/", "Created at start-up if they are missing. These cannot be deleted."),
    DEFINITIONS("definitions", "", "A JSON file of users, queues and the like, imported at each start."),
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
    ACTIVITY_ENABLED("activity.enabled", "true", "Whether to record what happens to each message."),
    ACTIVITY_MAX_SIZE(
            "activity.max-size",
            "0",
            "The most that this record may take. 0 means a twentieth of the disk, at most 8 GiB."),
    ACTIVITY_MAX_AGE("activity.max-age", "7d", "How long it is kept."),
    DISK_RESERVE(
            "disk.reserve",
            "0",
            "Publishers are blocked when less is free. 0 means a quarter of the disk, at most 512 MiB."),
    STREAMS_DISK_BUDGET(
            "streams.disk-budget",
            "0",
            "The most that streams which allow deletion keep in all; the oldest records go first. 0 means no limit."),
    EXPRESS("express", "false", "A lone node confirms before it syncs. A power cut may then lose confirmed messages."),
    SKIP_COMMANDS("recovery.skip-commands", "", "Journal commands to leave out, as an error at start-up names them."),
    NODE_ID("node-id", "1", "Which member of the cluster this node is."),
    CLUSTER_MEMBERS("cluster.members", "", "Every node, as ID@HOST:PORT. Empty means a lone node."),
    CLUSTER_SECRET(
            "cluster.secret", "", "The same on every node, and of 16 characters or more. Needed beyond loopback."),
    CLUSTER_TLS("cluster.tls.enabled", "false", "Whether the nodes talk over TLS, each showing its certificate."),
    CLUSTER_TLS_CERTIFICATE(
            "cluster.tls.certificate", "", "This node's, for the other nodes. Empty means tls.certificate."),
    CLUSTER_TLS_KEY("cluster.tls.key", "", "The key of cluster.tls.certificate, unless that file holds it."),
    CLUSTER_TLS_CA("cluster.tls.ca", "", "The authorities that sign the nodes' certificates. Empty means tls.ca."),
    TLS_CERTIFICATE(
            "tls.certificate", "", "A PEM file with the server's certificate and its chain. It opens the TLS ports."),
    TLS_KEY("tls.key", "", "A PEM file with its private key, unless the certificate's file holds that."),
    TLS_CA("tls.ca", "", "A PEM file with the authorities that sign clients' certificates."),
    TLS_ONLY("tls.only", "false", "Opens no port for clients without TLS."),
    TLS_CLIENT_AUTH("tls.client-auth", "none", "Whether clients show a certificate: none, optional or required."),
    TLS_CLIENT_NAME(
            "tls.client-name",
            "common-name",
            "The user in such a certificate: common-name, distinguished-name, dns, email or uri."),
    TLS_HANDSHAKE_TIMEOUT("tls.handshake-timeout", "10s", "How long a client may take over the TLS handshake."),
    HTTP_ENABLED("http.enabled", "true", "Whether to serve the health checks and the HTTP API."),
    HTTP_PORT("http.port", "15672", "0 means any free port, and off means none."),
    HTTP_TLS_PORT("http.tls-port", "15671", "Likewise, with TLS."),
    HTTP_CLIENT_AUTH("http.tls-client-auth", "", "In place of tls.client-auth, on this port."),
    AMQP_ENABLED("amqp.enabled", "true", "Whether to serve AMQP 0-9-1 and 1.0."),
    AMQP_PORT("amqp.port", "5672", "0 means any free port, and off means none."),
    AMQP_TLS_PORT("amqp.tls-port", "5671", "Likewise, with TLS."),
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
    STOMP_ENABLED("stomp.enabled", "true", "Whether to serve STOMP, over TCP and WebSocket."),
    STOMP_PORT("stomp.port", "61613", "0 means any free port, and off means none."),
    STOMP_TLS_PORT("stomp.tls-port", "61614", "Likewise, with TLS."),
    STOMP_VIRTUAL_HOST("stomp.virtual-host", "/", "For clients that name none."),
    STOMP_ORIGINS(
            "stomp.origins",
            "",
            "Other sites whose pages may open a WebSocket, such as https://shop.example; * for all."),
    STOMP_MAX_CONNECTIONS("stomp.max-connections", "20000", "For this node."),
    STOMP_HANDSHAKE_TIMEOUT("stomp.handshake-timeout", "10s", "How long a client may take to log in."),
    AWS_ENABLED("aws.enabled", "true", "Whether to serve the AWS port."),
    AWS_PORT("aws.port", "4566", "0 means any free port, and off means none."),
    AWS_TLS_PORT("aws.tls-port", "4567", "Likewise, with TLS."),
    AWS_ALLOW_ANONYMOUS("aws.allow-anonymous", "false", "Lets clients without a known access key do everything."),
    AWS_VIRTUAL_HOST(
            "aws.virtual-host",
            "/",
            "Where AWS clients work: one of virtual-hosts. The default yields to their first if they lack it."),
    AWS_ACCOUNT("aws.account", "123456789012", "The account in ARNs and URLs."),
    AWS_REGION("aws.region", "us-east-1", "The region in ARNs."),
    AWS_MAX_CONNECTIONS("aws.max-connections", "20000", "For this node."),
    AWS_REQUEST_TIMEOUT(
            "aws.request-timeout", "10s", "How long a client may take to send a request, or to read a response."),
    AWS_WEBHOOK_HOSTS("aws.webhook-hosts", "", "Where SNS may call: a list of HOST, HOST:PORT or *.DOMAIN."),
    AWS_WEBHOOK_TIMEOUT("aws.webhook-timeout", "15s", "How long one call of a webhook may take."),
    KAFKA_ENABLED("kafka.enabled", "true", "Whether to serve the Kafka protocol."),
    KAFKA_PORT("kafka.port", "9092", "0 means any free port, and off means none."),
    KAFKA_TLS_PORT("kafka.tls-port", "9093", "Likewise, with TLS."),
    KAFKA_LISTENERS(
            "kafka.listeners",
            "",
            "A list of NAME://HOST:PORT. Empty means PLAINTEXT at kafka.port, and SSL at kafka.tls-port."),
    KAFKA_ADVERTISED_LISTENERS(
            "kafka.advertised.listeners", "", "The address that each listener's clients are sent to."),
    KAFKA_PROTOCOL_MAP("kafka.listener.security.protocol.map", "", "A list of LISTENER:PROTOCOL."),
    KAFKA_CONTROLLER_LISTENERS("kafka.controller.listener.names", "", "Listeners that are not opened."),
    KAFKA_ALLOW_ANONYMOUS("kafka.allow-anonymous", "false", "Lets clients without credentials do everything."),
    KAFKA_SASL_MECHANISMS(
            "kafka.sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512", "How clients may log in."),
    KAFKA_VIRTUAL_HOST(
            "kafka.virtual-host",
            "/",
            "Where Kafka clients work: one of virtual-hosts. The default yields to their first if they lack it."),
    KAFKA_MAX_PARTITIONS("kafka.max-partitions", "1000000", "Of all streams together, up to 128 for each MiB of heap."),
    KAFKA_MAX_AUTO_CREATED(
            "kafka.max-auto-created-topics", "10000", "No topic is created on first use once there are this many."),
    KAFKA_MAX_INFLATED(
            "kafka.max-inflated-size", "100MiB", "The most that a compressed batch holds, up to 1/16 of the heap."),
    KAFKA_MAX_REQUEST(
            "kafka.socket.request.max.bytes",
            "104857600",
            "The largest produce request, up to 1/16 of the heap. Others get a quarter."),
    KAFKA_MAX_CONNECTIONS("kafka.max.connections", "20000", "For this node."),
    KAFKA_MAX_IDLE("kafka.connections.max.idle.ms", "600000", "An idle connection is then closed. -1 means never."),
    KAFKA_DELETE_TOPICS("kafka.delete.topic.enable", "true", "Whether Kafka clients may delete topics."),
    KAFKA_MAX_TRANSACTION_TIMEOUT(
            "kafka.transaction.max.timeout.ms", "900000", "The most that a producer may ask for."),
    KAFKA_TRANSACTOR_EXPIRY("kafka.transactional.id.expiration.ms", "604800000", "How long an unused id is kept."),
    KAFKA_PRODUCER_EXPIRY(
            "kafka.producer.id.expiration.ms", "86400000", "How long a silent producer's repeats are known."),
    KAFKA_AUTO_CREATE("kafka.auto.create.topics.enable", "true", "Whether a topic is created on first use."),
    KAFKA_PARTITIONS("kafka.num.partitions", "1", "For a topic that is created without a number."),
    KAFKA_RETENTION("kafka.log.retention.ms", "604800000", "The default of retention.ms. -1 means for ever."),
    KAFKA_RETENTION_MINUTES(
            "kafka.log.retention.minutes", "", "The default of retention.ms, unless log.retention.ms is set."),
    KAFKA_RETENTION_HOURS(
            "kafka.log.retention.hours", "168", "The default of retention.ms, unless a finer unit is set."),
    KAFKA_RETENTION_BYTES("kafka.log.retention.bytes", "-1", "The default of retention.bytes."),
    KAFKA_CLEANUP_POLICY("kafka.log.cleanup.policy", "delete", "The default of cleanup.policy."),
    KAFKA_SEGMENT_BYTES("kafka.log.segment.bytes", "1073741824", "The default of segment.bytes."),
    KAFKA_ROLL("kafka.log.roll.ms", "604800000", "The default of segment.ms."),
    KAFKA_ROLL_HOURS("kafka.log.roll.hours", "168", "The default of segment.ms, unless log.roll.ms is set."),
    KAFKA_MAX_MESSAGE("kafka.message.max.bytes", "1048588", "The default of max.message.bytes."),
    KAFKA_TIMESTAMP_TYPE("kafka.log.message.timestamp.type", "CreateTime", "The default of message.timestamp.type."),
    KAFKA_TIMESTAMP_BEFORE(
            "kafka.log.message.timestamp.before.max.ms",
            "9223372036854775807",
            "The default of message.timestamp.before.max.ms."),
    KAFKA_TIMESTAMP_AFTER(
            "kafka.log.message.timestamp.after.max.ms", "3600000", "The default of message.timestamp.after.max.ms."),
    KAFKA_DELETE_RETENTION("kafka.log.cleaner.delete.retention.ms", "86400000", "The default of delete.retention.ms."),
    KAFKA_MIN_COMPACTION_LAG("kafka.log.cleaner.min.compaction.lag.ms", "0", "The default of min.compaction.lag.ms."),
    KAFKA_MAX_COMPACTION_LAG(
            "kafka.log.cleaner.max.compaction.lag.ms", "9223372036854775807", "The default of max.compaction.lag.ms."),
    KAFKA_CLEANABLE_RATIO("kafka.log.cleaner.min.cleanable.ratio", "0.5", "The default of min.cleanable.dirty.ratio."),
    KAFKA_GROUP_INITIAL_DELAY(
            "kafka.group.initial.rebalance.delay.ms",
            "3000",
            "How long an empty classic group waits for more members."),
    KAFKA_GROUP_MIN_SESSION(
            "kafka.group.min.session.timeout.ms", "6000", "The least that a classic member may ask for."),
    KAFKA_GROUP_MAX_SESSION(
            "kafka.group.max.session.timeout.ms", "1800000", "The most that a classic member may ask for."),
    KAFKA_GROUP_MAX_SIZE("kafka.group.max.size", "2147483647", "Members of one classic group."),
    KAFKA_CONSUMER_SESSION(
            "kafka.group.consumer.session.timeout.ms",
            "45000",
            "How long a member of the consumer protocol may be silent."),
    KAFKA_CONSUMER_MIN_SESSION(
            "kafka.group.consumer.min.session.timeout.ms", "45000", "The least that a group may set."),
    KAFKA_CONSUMER_MAX_SESSION(
            "kafka.group.consumer.max.session.timeout.ms", "60000", "The most that a group may set."),
    KAFKA_CONSUMER_HEARTBEAT(
            "kafka.group.consumer.heartbeat.interval.ms", "5000", "How often such a member is told to report."),
    KAFKA_CONSUMER_MIN_HEARTBEAT(
            "kafka.group.consumer.min.heartbeat.interval.ms", "5000", "The least that a group may set."),
    KAFKA_CONSUMER_MAX_HEARTBEAT(
            "kafka.group.consumer.max.heartbeat.interval.ms", "15000", "The most that a group may set."),
    KAFKA_CONSUMER_MAX_SIZE(
            "kafka.group.consumer.max.size", "2147483647", "Members of one group of the consumer protocol."),
    KAFKA_SHARE_SESSION(
            "kafka.group.share.session.timeout.ms", "45000", "How long a member of a share group may be silent."),
    KAFKA_SHARE_MIN_SESSION("kafka.group.share.min.session.timeout.ms", "45000", "The least that a group may set."),
    KAFKA_SHARE_MAX_SESSION("kafka.group.share.max.session.timeout.ms", "60000", "The most that a group may set."),
    KAFKA_SHARE_HEARTBEAT(
            "kafka.group.share.heartbeat.interval.ms", "5000", "How often such a member is told to report."),
    KAFKA_SHARE_MIN_HEARTBEAT("kafka.group.share.min.heartbeat.interval.ms", "5000", "The least that a group may set."),
    KAFKA_SHARE_MAX_HEARTBEAT("kafka.group.share.max.heartbeat.interval.ms", "15000", "The most that a group may set."),
    KAFKA_SHARE_LOCK_DURATION(
            "kafka.group.share.record.lock.duration.ms", "30000", "How long a record stays with such a member."),
    KAFKA_SHARE_MIN_LOCK_DURATION(
            "kafka.group.share.min.record.lock.duration.ms", "15000", "The least that a group may set."),
    KAFKA_SHARE_MAX_LOCK_DURATION(
            "kafka.group.share.max.record.lock.duration.ms", "60000", "The most that a group may set."),
    KAFKA_SHARE_DELIVERIES(
            "kafka.group.share.delivery.count.limit", "5", "How often a share group is given one record."),
    KAFKA_SHARE_MIN_DELIVERIES("kafka.group.share.min.delivery.count.limit", "2", "The least that a group may set."),
    KAFKA_SHARE_MAX_DELIVERIES("kafka.group.share.max.delivery.count.limit", "10", "The most that a group may set."),
    KAFKA_SHARE_LOCKS(
            "kafka.group.share.partition.max.record.locks",
            "2000",
            "Records of one partition that a share group may have in flight."),
    KAFKA_SHARE_MIN_LOCKS("kafka.group.share.min.partition.max.record.locks", "100", "The least that a group may set."),
    KAFKA_SHARE_MAX_LOCKS("kafka.group.share.max.partition.max.record.locks", "4000", "The most that a group may set."),
    KAFKA_SHARE_MAX_SIZE("kafka.group.share.max.size", "200", "Members of one share group."),
    KAFKA_SHARE_MAX_SESSIONS("kafka.group.share.max.share.sessions", "2000", "Share sessions on one node."),
    KAFKA_GROUP_MAX_BYTES("kafka.group.max.bytes", "0", "One group's memory, up to 1/8 of the heap. 0 means 1/32."),
    KAFKA_MAX_GROUPS("kafka.max.groups", "0", "0 means 64 for each MiB of heap."),
    KAFKA_OFFSETS_RETENTION("kafka.offsets.retention.minutes", "10080", "How long an offset outlasts its use."),
    KAFKA_OFFSET_METADATA(
            "kafka.offset.metadata.max.bytes", "4096", "The most that a client may store with an offset."),
    KAFKA_AUTO_LEADER_REBALANCE_ENABLE("kafka.auto.leader.rebalance.enable", "true"),
    KAFKA_BROKER_ID("kafka.broker.id", ""),
    KAFKA_COMPRESSION_TYPE("kafka.compression.type", "producer"),
    KAFKA_CONTROLLER_QUORUM_BOOTSTRAP_SERVERS("kafka.controller.quorum.bootstrap.servers", ""),
    KAFKA_CONTROLLER_QUORUM_VOTERS("kafka.controller.quorum.voters", ""),
    KAFKA_DEFAULT_REPLICATION_FACTOR("kafka.default.replication.factor", "1"),
    KAFKA_INTER_BROKER_LISTENER_NAME("kafka.inter.broker.listener.name", ""),
    KAFKA_LOG_CLEANER_BACKOFF_MS("kafka.log.cleaner.backoff.ms", "15000"),
    KAFKA_LOG_CLEANER_THREADS("kafka.log.cleaner.threads", "1"),
    KAFKA_LOG_FLUSH_INTERVAL_MESSAGES("kafka.log.flush.interval.messages", "9223372036854775807"),
    KAFKA_LOG_FLUSH_INTERVAL_MS("kafka.log.flush.interval.ms", "9223372036854775807"),
    KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS("kafka.log.retention.check.interval.ms", "300000"),
    KAFKA_MIN_INSYNC_REPLICAS("kafka.min.insync.replicas", "1"),
    KAFKA_NODE_ID("kafka.node.id", ""),
    KAFKA_NUM_IO_THREADS("kafka.num.io.threads", "8"),
    KAFKA_NUM_NETWORK_THREADS("kafka.num.network.threads", "3"),
    KAFKA_NUM_RECOVERY_THREADS_PER_DATA_DIR("kafka.num.recovery.threads.per.data.dir", "2"),
    KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS("kafka.offsets.topic.num.partitions", "50"),
    KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR("kafka.offsets.topic.replication.factor", "1"),
    KAFKA_PROCESS_ROLES("kafka.process.roles", "broker,controller"),
    KAFKA_REPLICA_FETCH_MAX_BYTES("kafka.replica.fetch.max.bytes", "1048576"),
    KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR("kafka.share.coordinator.state.topic.min.isr", "1"),
    KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR(
            "kafka.share.coordinator.state.topic.replication.factor", "1"),
    KAFKA_SOCKET_RECEIVE_BUFFER_BYTES("kafka.socket.receive.buffer.bytes", "-1"),
    KAFKA_SOCKET_SEND_BUFFER_BYTES("kafka.socket.send.buffer.bytes", "-1"),
    KAFKA_TRANSACTION_STATE_LOG_MIN_ISR("kafka.transaction.state.log.min.isr", "1"),
    KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS("kafka.transaction.state.log.num.partitions", "50"),
    KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR("kafka.transaction.state.log.replication.factor", "1"),
    KAFKA_UNCLEAN_LEADER_ELECTION_ENABLE("kafka.unclean.leader.election.enable", "false");

    private final String key;
    private final String defaultValue;
    private final String description;

    Setting(String key, String defaultValue, String description) {
        this.key = key;
        this.defaultValue = defaultValue;
        this.description = description;
    }

    /** One that Kafka's configurations commonly carry. */
    Setting(String key, String defaultValue) {
        this(key, defaultValue, "Accepted as in Kafka, and without effect.");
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
