package io.millrace.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running broker in this JVM: the same server as {@code millrace serve}, on free ports of the loopback address.
 *
 * <pre>{@code
 * try (Millrace broker = Millrace.start()) {
 *     factory.setUri(broker.amqpUri());
 * }
 * }</pre>
 *
 * <p>Any thread may use it. Asking for the address of a protocol that is switched off throws {@link
 * IllegalStateException}.
 */
public final class Millrace implements AutoCloseable {
    private static final String DATA = "data";

    private final IsolatedServer server;
    private final Map<String, URI> addresses;
    private final @Nullable Path temporaryFolder;
    private boolean closed;

    private Millrace(IsolatedServer server, @Nullable Path temporaryFolder) {
        this.server = server;
        this.addresses = server.addresses();
        this.temporaryFolder = temporaryFolder;
    }

    /** Starts a broker on a temporary folder, which {@link #close} deletes. */
    public static Millrace start() {
        return start(Map.of());
    }

    /** Starts a broker on this data folder, which is made if it is missing, and stays. */
    public static Millrace start(Path data) {
        return start(Map.of(DATA, data.toString()));
    }

    /**
     * Starts a broker with these settings, which {@code millrace config} lists. Without {@code data} its folder is
     * temporary.
     *
     * @throws RuntimeException with the cause in its message, for a wrong setting or a folder or port that is in use
     */
    public static Millrace start(Map<String, String> settings) {
        if (settings.keySet().stream().anyMatch(key -> key.strip().equalsIgnoreCase(DATA))) {
            return new Millrace(IsolatedServer.start(settings), null);
        }
        Path folder = createFolder();
        Map<String, String> withData = new HashMap<>(settings);
        withData.put(DATA, folder.toString());
        try {
            return new Millrace(IsolatedServer.start(withData), folder);
        } catch (RuntimeException e) {
            delete(folder);
            throw e;
        }
    }

    /** For AMQP 0-9-1 and 1.0, with the administrator's login, as in {@code amqp://guest:guest@127.0.0.1:40123}. */
    public URI amqpUri() {
        return address("amqp");
    }

    /** The value for a Kafka client's {@code bootstrap.servers}. */
    public String kafkaBootstrapServers() {
        return address("kafka").getAuthority();
    }

    /** The endpoint for an SQS, SNS or Kinesis client. */
    public URI awsEndpoint() {
        return address("aws");
    }

    /** For STOMP over TCP, as in {@code tcp://127.0.0.1:40123}. */
    public URI stompUri() {
        return address("stomp");
    }

    /** The console and the HTTP API. */
    public URI httpUri() {
        return address("http");
    }

    /** The time by the broker's clock. */
    public Instant now() {
        return server.now();
    }

    /**
     * Lets this much time pass for the broker, and returns once all that fell due meanwhile has happened: delays,
     * back-offs, expiries, visibility timeouts. Connections and their heartbeats keep to the real clock.
     *
     * @throws IllegalArgumentException if the span is negative
     */
    public void advanceClock(Duration span) {
        server.advanceClock(span);
    }

    /** Ends its connections and threads, and saves or deletes its data. It throws if the broker has failed. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            server.close();
        } finally {
            if (temporaryFolder != null) {
                delete(temporaryFolder);
            }
        }
    }

    private URI address(String protocol) {
        URI address = addresses.get(protocol);
        if (address == null) {
            throw new IllegalStateException("this broker's settings switch " + protocol + " off");
        }
        return address;
    }

    private static Path createFolder() {
        try {
            return Files.createTempDirectory("millrace-");
        } catch (IOException e) {
            throw new UncheckedIOException("cannot make a temporary data folder", e);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot delete the temporary data folder " + folder, e);
        }
    }
}
