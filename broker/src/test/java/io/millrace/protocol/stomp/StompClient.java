package io.millrace.protocol.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.TestServer;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A STOMP client that writes what it is told to, and escapes nothing. */
public final class StompClient implements AutoCloseable {
    public record Received(String verb, Map<String, String> headers, byte[] body) {
        /** Returns null at the end of the input. */
        public static @Nullable Received read(InputStream in) throws IOException {
            String verb = until(in, '\n');
            while (verb != null && verb.isEmpty()) {
                verb = until(in, '\n');
            }
            if (verb == null) {
                return null;
            }
            Map<String, String> headers = new LinkedHashMap<>();
            for (String line = until(in, '\n'); line != null && !line.isEmpty(); line = until(in, '\n')) {
                String[] parts = line.split(":", 2);
                assertThat(headers.put(parts[0], parts[1]))
                        .as("an earlier " + parts[0])
                        .isNull();
            }
            byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
            assertThat(in.read()).isZero();
            return new Received(verb, headers, body);
        }

        public String text() {
            return new String(body, UTF_8);
        }

        public String header(String name) {
            return requireNonNull(headers.get(name), () -> name + " in " + headers);
        }

        private static @Nullable String until(InputStream in, char end) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int next = in.read(); next != end; next = in.read()) {
                if (next < 0) {
                    return null;
                }
                bytes.write(next);
            }
            return bytes.toString(UTF_8);
        }
    }

    private final Socket socket;
    private final InputStream in;
    private final Deque<Received> messages = new ArrayDeque<>();

    public StompClient(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(30_000);
        socket.setTcpNoDelay(true);
        this.in = new BufferedInputStream(socket.getInputStream());
    }

    /** With STOMP 1.2, unless the headers say otherwise. */
    public static StompClient connect(int port, String... headers) throws IOException {
        StompClient client = open(port);
        client.write(frame("CONNECT", "", headers).replace("\n\n", "\naccept-version:1.2\n\n"));
        client.expect("CONNECTED");
        return client;
    }

    public static StompClient open(int port) throws IOException {
        return new StompClient(new Socket(TestServer.address(), port));
    }

    /** Each header is written as {@code name:value}. */
    public static String frame(String verb, String body, String... headers) {
        return verb + "\n" + Arrays.stream(headers).map(header -> header + "\n").collect(Collectors.joining()) + "\n"
                + body + "\0";
    }

    public void write(String text) throws IOException {
        write(text.getBytes(UTF_8));
    }

    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    public void tell(String verb, String... headers) throws IOException {
        write(frame(verb, "", headers));
    }

    /** Waits for the frame's receipt. */
    public void ask(String verb, String... headers) throws IOException {
        write(frame(verb + "\nreceipt:r", "", headers));
        expect("RECEIPT");
    }

    public void send(String destination, String body, String... headers) throws IOException {
        write(frame("SEND\nreceipt:r\ndestination:" + destination, body, headers));
        expect("RECEIPT");
    }

    /** Messages that come first are kept for {@link #message}. */
    public Received expect(String verb) throws IOException {
        Received next = requireNonNull(Received.read(in), "the server hung up");
        while (next.verb().equals("MESSAGE") && !verb.equals("MESSAGE")) {
            messages.add(next);
            next = requireNonNull(Received.read(in), "the server hung up");
        }
        assertThat(next.verb())
                .as("%s %s", next.headers(), next.verb().equals("ERROR") ? next.text() : "")
                .isEqualTo(verb);
        return next;
    }

    public Received message() throws IOException {
        return messages.isEmpty() ? expect("MESSAGE") : messages.remove();
    }

    /** All the messages that earlier commands have led to. */
    public List<Received> messages() throws IOException {
        tell("BEGIN", "transaction:barrier");
        ask("ABORT", "transaction:barrier");
        List<Received> all = List.copyOf(messages);
        messages.clear();
        return all;
    }

    public List<String> bodies() throws IOException {
        return messages().stream().map(Received::text).toList();
    }

    /** What is left until the server hangs up. */
    public String rest() throws IOException {
        return new String(in.readAllBytes(), UTF_8);
    }

    public void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
