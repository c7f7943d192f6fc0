package io.millrace.server;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.millrace.node.Node;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A real server in this process, on a free port of the loopback address. */
public final class TestServer implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private final ServerOptions options;
    private final List<Connection> connections = new ArrayList<>();
    private Server server;

    /** Each setting is written as {@code key=value}. */
    public TestServer(Path data, String... settings) {
        Map<String, String> flags = new LinkedHashMap<>();
        flags.put("data", data.toString());
        flags.put("bind", HOST);
        flags.put("password-iterations", "100");
        flags.put("amqp.port", "0");
        flags.put("http.port", "0");
        flags.put("kafka.port", "0");
        flags.put("aws.port", "0");
        flags.put("stomp.port", "0");
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            flags.put(setting.substring(0, equals), setting.substring(equals + 1));
        }
        if (flags.containsKey(Setting.TLS_CERTIFICATE.key())) {
            Arrays.stream(Setting.values())
                    .map(Setting::key)
                    .filter(key -> key.endsWith(".tls-port"))
                    .forEach(key -> flags.putIfAbsent(key, "0"));
        }
        this.options = ServerOptions.of(new Settings(flags, Map.of(), null));
        start();
    }

    /** A client that does not reconnect, and does not wait for ever. */
    public static ConnectionFactory factory(int port) {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(HOST);
        factory.setPort(port);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setChannelRpcTimeout(30_000);
        return factory;
    }

    public static InetAddress address() {
        return NetUtil.LOCALHOST4;
    }

    public int port() {
        return server.amqpAddresses().plain().get(0).getPort();
    }

    public int kafkaPort() {
        return kafkaPort("PLAINTEXT");
    }

    public int kafkaPort(String listener) {
        return server.kafkaAddresses(listener).get(0).getPort();
    }

    public Node node() {
        return server.node();
    }

    public void advanceClock(Duration span) {
        server.runner().advanceClock(span);
    }

    public int stompPort() {
        return server.stompAddresses().plain().get(0).getPort();
    }

    public int stompTlsPort() {
        return server.stompAddresses().secure().get(0).getPort();
    }

    public int awsPort() {
        return server.awsAddresses().plain().get(0).getPort();
    }

    public String httpUrl() {
        return "http://" + HOST + ":" + server.httpAddresses().plain().get(0).getPort();
    }

    public int amqpTlsPort() {
        return server.amqpAddresses().secure().get(0).getPort();
    }

    public int awsTlsPort() {
        return server.awsAddresses().secure().get(0).getPort();
    }

    public String httpsUrl() {
        return "https://" + HOST + ":" + server.httpAddresses().secure().get(0).getPort();
    }

    public Connection connect() throws IOException, TimeoutException {
        return connect(factory -> {});
    }

    public Connection connect(Consumer<ConnectionFactory> choices) throws IOException, TimeoutException {
        ConnectionFactory factory = factory(port());
        choices.accept(factory);
        Connection connection = factory.newConnection();
        connections.add(connection);
        return connection;
    }

    public void closeConnections() {
        connections.forEach(connection -> connection.abort(5_000));
        connections.clear();
    }

    /** Stops cleanly under its clients, and starts again on the same folder and another port. */
    public void restart() {
        server.close();
        start();
    }

    @Override
    public void close() {
        closeConnections();
        server.close();
        // It throws if a client's input had stopped the node.
        server.awaitEnd();
    }

    private void start() {
        server = new Server(options);
        try {
            server.awaitReady();
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }
}
