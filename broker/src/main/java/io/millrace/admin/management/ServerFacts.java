package io.millrace.admin.management;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What only the server knows of itself. Any thread may ask. */
public interface ServerFacts {
    /** An open port. Its protocol has RabbitMQ's name for it, such as {@code amqp/ssl}. */
    record Listener(String protocol, InetSocketAddress address, boolean secure) {}

    String version();

    /** The release of RabbitMQ that it matches. */
    String compatibleVersion();

    Path dataFolder();

    int maxMessageBytes();

    List<Listener> listeners();

    /** Null without TLS. */
    @Nullable
    Instant certificateExpiry();
}
