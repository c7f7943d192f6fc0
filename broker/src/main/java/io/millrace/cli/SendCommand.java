package io.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.PathSegment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace send}. */
@Command(
        name = "send",
        description = "Publish a message to a queue, stream or exchange, and wait for its confirm.",
        footer = {
            "%nExamples:",
            "  millrace send orders hello --id order-17 -H customer=ada",
            "  millrace send order.placed --exchange shop --lines < orders.txt"
        })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class SendCommand implements Callable<Integer> {
    private static final int PERSISTENT = 2;

    record Publication(Map<String, Object> properties, String routingKey, String payload, String payloadEncoding) {}

    record Routing(boolean routed) {}

    record Sent(long sent) {}

    @Spec
    private CommandSpec spec;

    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    @Parameters(index = "0", paramLabel = "TO", description = "A queue or stream; with --exchange, the routing key.")
    private String to;

    @Parameters(index = "1", arity = "0..1", paramLabel = "BODY", description = "Default: the standard input.")
    private @Nullable String body;

    @Option(names = "--lines", description = "Send each line of the standard input as a message.")
    private boolean lines;

    @Option(names = "--exchange", paramLabel = "NAME", description = "Publish through this exchange.")
    private String exchange = "";

    @Option(names = "--vhost", paramLabel = "NAME", defaultValue = "/", description = "Default: ${DEFAULT-VALUE}.")
    private String host;

    @Option(names = "--id", paramLabel = "ID", description = "The message id.")
    private @Nullable String id;

    @Option(names = "--correlation-id", paramLabel = "ID", description = "The id of the message that led to this one.")
    private @Nullable String correlationId;

    @Option(names = "--content-type", paramLabel = "TYPE", description = "Such as application/json.")
    private @Nullable String contentType;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            description = "A header of text. x-key is a Kafka record's key.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--delay",
            paramLabel = "TIME",
            converter = Arguments.Millis.class,
            description = "Hold it for this long.")
    private @Nullable Long delayMillis;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (lines && (body != null || id != null)) {
            throw new ParameterException(spec.commandLine(), "--lines takes neither a BODY nor an --id");
        }
        // Java puts this character for each byte of an argument that the locale cannot decode.
        if (body != null && body.indexOf('\uFFFD') >= 0) {
            throw new ParameterException(
                    spec.commandLine(), "BODY is not text in this locale; give it on the standard input");
        }
        AdminClient client = flags.client();
        long sent = 1;
        if (lines) {
            sent = sendLines(client);
        } else {
            send(client, body != null ? body.getBytes(UTF_8) : System.in.readAllBytes());
        }
        out.either(new Sent(sent), Words.messages(sent) + " sent.");
        return ExitCode.OK;
    }

    private long sendLines(AdminClient client) throws IOException, InterruptedException {
        // This character set keeps every byte as it is.
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, ISO_8859_1));
        long sent = 0;
        long shownNanos = System.nanoTime();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            try {
                send(client, line.getBytes(ISO_8859_1));
            } catch (IllegalStateException e) {
                throw new IllegalStateException("at line " + (sent + 1) + ": " + e.getMessage(), e);
            }
            sent++;
            if (System.nanoTime() - shownNanos > TimeUnit.SECONDS.toNanos(1)) {
                shownNanos = System.nanoTime();
                out.remark(Words.messages(sent) + " so far");
            }
        }
        return sent;
    }

    private void send(AdminClient client, byte[] payload) throws InterruptedException {
        String path = "/api/exchanges/" + PathSegment.escape(host) + "/"
                + PathSegment.escape(exchange.isEmpty() ? "amq.default" : exchange) + "/publish";
        Publication publication =
                new Publication(properties(), to, Base64.getEncoder().encodeToString(payload), "base64");
        if (!client.call(AdminClient.post(client.request(path), publication), Routing.class)
                .routed()) {
            throw new IllegalStateException(Terminal.printable(
                    exchange.isEmpty()
                            ? "there is no queue or stream '" + to + "'"
                            : "exchange '" + exchange + "' has no route for the key '" + to + "'"));
        }
    }

    private Map<String, Object> properties() {
        Map<String, Object> all = new LinkedHashMap<>(headers);
        Map<String, Object> properties = new LinkedHashMap<>(Map.of("delivery_mode", PERSISTENT, "headers", all));
        putIfGiven(all, "x-deliver-after", delayMillis);
        putIfGiven(properties, "message_id", id);
        putIfGiven(properties, "correlation_id", correlationId);
        putIfGiven(properties, "content_type", contentType);
        return properties;
    }

    private static void putIfGiven(Map<String, Object> map, String name, @Nullable Object value) {
        if (value != null) {
            map.put(name, value);
        }
    }
}
