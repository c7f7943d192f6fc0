package io.millrace.server;

import io.millrace.codec.PathSegment;
import io.millrace.store.table.RocksLibrary;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A server inside an application. {@code millrace-embedded} calls it from another class loader, by name, so only the JDK's
 * types cross here.
 */
public final class EmbeddedServer implements AutoCloseable {
    /** The clock counts nanoseconds in 64 bits. */
    private static final Duration MAX_AHEAD = Duration.ofDays(36_500);

    private final ServerOptions options;
    private final Server server;

    /** Returns when it is ready. The environment's variables, which are meant for other servers, are ignored. */
    public EmbeddedServer(Map<String, String> settings) {
        // Unpacking it takes a tenth of a second. If that fails, opening the table fails too, and says why.
        var unused = CompletableFuture.runAsync(RocksLibrary::load, task -> new Thread(task, "millrace-start").start());
        this.options = ServerOptions.of(new Settings(withFreePorts(settings), Map.of(), null));
        if (options.mesh() != null) {
            throw new BadSettingException("cluster.members is not supported: an embedded broker is a lone node");
        }
        this.server = new Server(options);
        try {
            server.awaitReady();
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Where each protocol that is switched on is served, by the first part of its settings' names. */
    public Map<String, URI> addresses() {
        Map<String, URI> all = new HashMap<>();
        String login = PathSegment.escape(options.logins().user()) + ":"
                + PathSegment.escape(options.logins().password()) + "@";
        addFirst(all, "amqp", server.amqpAddresses(), "amqp://" + login, "amqps://" + login);
        addFirst(all, "stomp", server.stompAddresses(), "tcp://", "ssl://");
        addFirst(all, "http", server.httpAddresses(), "http://", "https://");
        addFirst(all, "aws", server.awsAddresses(), "http://", "https://");
        for (KafkaListeners.Listener listener : options.kafka().listeners()) {
            server.kafkaAddresses(listener.name()).forEach(address -> all.putIfAbsent("kafka", uri("tcp://", address)));
        }
        return all;
    }

    public Instant now() {
        return Instant.ofEpochMilli(server.node().wallMillis());
    }

    public void advanceClock(Duration span) {
        Duration room = MAX_AHEAD.minus(Duration.between(Instant.now(), now()));
        if (span.isNegative() || span.compareTo(room) > 0) {
            throw new IllegalArgumentException("the clock moves only forward, and by 100 years in all, not by " + span);
        }
        server.runner().advanceClock(span);
    }

    /** Throws what stopped the server, if it has failed. */
    @Override
    public void close() {
        server.close();
        server.awaitEnd();
    }

    private static Map<String, String> withFreePorts(Map<String, String> settings) {
        boolean hasTls = TlsOptions.isOn(new Settings(settings, Map.of(), null));
        Map<String, String> all = new LinkedHashMap<>();
        all.put(Setting.BIND.key(), NetUtil.LOCALHOST4.getHostAddress());
        for (Setting setting : Setting.values()) {
            if (setting.key().endsWith(".port") || (hasTls && setting.key().endsWith(".tls-port"))) {
                all.put(setting.key(), "0");
            }
        }
        all.putAll(settings);
        return all;
    }

    private static void addFirst(Map<String, URI> all, String protocol, Listening where, String plain, String secure) {
        where.plain().forEach(address -> all.putIfAbsent(protocol, uri(plain, address)));
        where.secure().forEach(address -> all.putIfAbsent(protocol, uri(secure, address)));
    }

    private static URI uri(String start, InetSocketAddress address) {
        InetAddress host = address.getAddress().isAnyLocalAddress() ? NetUtil.LOCALHOST4 : address.getAddress();
        return URI.create(start + NetUtil.toSocketAddressString(new InetSocketAddress(host, address.getPort())));
    }
}
