package io.millrace.server;

import io.millrace.admin.management.ServerFacts;
import io.millrace.tls.Credentials;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the HTTP API of a running server. */
record RunningFacts(
        Server server, ServerOptions options, @Nullable Credentials credentials) implements ServerFacts {
    @Override
    public String version() {
        return Version.number();
    }

    @Override
    public String compatibleVersion() {
        return options.amqp().version();
    }

    @Override
    public Path dataFolder() {
        return options.data();
    }

    @Override
    public int maxMessageBytes() {
        return options.amqp().maxMessageBytes();
    }

    @Override
    public List<Listener> listeners() {
        List<Listener> all = new ArrayList<>();
        add(all, "amqp", "amqp/ssl", server.amqpAddresses());
        add(all, "stomp", "stomp/ssl", server.stompAddresses());
        add(all, "aws", "aws/ssl", server.awsAddresses());
        add(all, "http", "https", server.httpAddresses());
        for (KafkaListeners.Listener kafka : options.kafka().listeners()) {
            server.kafkaAddresses(kafka.name())
                    .forEach(address ->
                            all.add(new Listener(kafka.tls() ? "kafka/ssl" : "kafka", address, kafka.tls())));
        }
        return all;
    }

    @Override
    public @Nullable Instant certificateExpiry() {
        return credentials == null ? null : credentials.expiry();
    }

    private static void add(List<Listener> all, String plain, String secure, Listening addresses) {
        addresses.plain().forEach(address -> all.add(new Listener(plain, address, false)));
        addresses.secure().forEach(address -> all.add(new Listener(secure, address, true)));
    }
}
