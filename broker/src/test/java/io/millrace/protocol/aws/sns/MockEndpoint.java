package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A web server on loopback, whose every request waits for the test to answer it. */
final class MockEndpoint implements AutoCloseable {
    record Call(HttpExchange exchange, String body) {
        String header(String name) {
            Headers headers = exchange.getRequestHeaders();
            return headers.getFirst(name);
        }

        Call answer(int status) throws IOException {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
            return this;
        }
    }

    private final HttpServer server;
    private final Map<String, BlockingQueue<Call>> callsByPath = new ConcurrentHashMap<>();

    MockEndpoint() throws IOException {
        server = HttpServer.create(new InetSocketAddress(TestServer.address(), 0), 0);
        server.createContext(
                "/",
                exchange -> calls(exchange.getRequestURI().getPath())
                        .add(new Call(
                                exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8))));
        server.start();
    }

    String authority() {
        return TestServer.HOST + ":" + server.getAddress().getPort();
    }

    String url(String path) {
        return "http://" + authority() + path;
    }

    /** Waits for it. */
    Call next(String path) throws InterruptedException {
        Call call = calls(path).poll(60, TimeUnit.SECONDS);
        assertThat(call).as("a call to %s", path).isNotNull();
        return call;
    }

    /** Those that the test has not taken. */
    BlockingQueue<Call> calls(String path) {
        return callsByPath.computeIfAbsent(path, absent -> new LinkedBlockingQueue<>());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
