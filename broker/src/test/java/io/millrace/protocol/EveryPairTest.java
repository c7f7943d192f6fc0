package io.millrace.protocol;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.millrace.protocol.Speaker.Kind;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Sends a message with typed headers from each protocol to each other one. docs/across-protocols.md has the rules. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryPairTest {
    private static final List<String> HEADERS = List.of("text", "integer", "flag", "decimal", "bytes");

    /** Senders, receivers, and the headers as received: text in quotes, bytes in hexadecimal, and a dash for none. A star is every receiver. */
    private static final String TABLE = """
        amqp091 amqp10               | amqp091 amqp10                 | 'grüße' 42   true   2.5   ff00
        amqp091 amqp10 sqs sns       | sqs                            | 'grüße' 42   'true' 2.5   ff00
        amqp091 amqp10 sqs sns       | kafka                          | 'grüße' '42' 'true' '2.5' ff00
        sqs sns                      | amqp091 amqp10                 | 'grüße' 42   'true' '2.5' ff00
        kafka                        | amqp091 amqp10 sqs kafka       | 'grüße' '42' 'true' '2.5' ff00
        amqp091 amqp10 sqs sns kafka | stomp                          | 'grüße' '42' 'true' '2.5' '/wA='
        stomp                        | amqp091 amqp10 stomp sqs kafka | 'grüße' '42' 'true' '2.5' -
        kinesis                      | *                              | -       -    -      -     -
        amqp091 amqp10 sqs sns       | kinesis                        | -       -    -      -     -
        kafka stomp                  | kinesis                        | -       -    -      -     -
        """;

    private final Map<String, Speaker> speakers = new LinkedHashMap<>();
    private TestServer server;
    private Channel plumbing;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        server = new TestServer(data);
        plumbing = server.connect().createChannel();
        speakers.put("amqp091", new Speakers.Amqp091(server));
        speakers.put("amqp10", new Speakers.Amqp10(server));
        speakers.put("stomp", new Speakers.Stomp(server));
        speakers.put("kafka", new Speakers.Kafka(server));
        speakers.put("sqs", new Speakers.Sqs(server));
        speakers.put("sns", new Speakers.Sns(server));
        speakers.put("kinesis", new Speakers.Kinesis(server));
    }

    @AfterAll
    void stop() throws IOException {
        for (Speaker speaker : speakers.values()) {
            speaker.close();
        }
        server.close();
    }

    /** SNS hands a message on to SQS or a webhook, and has no receiver of its own. */
    @TestFactory
    Stream<DynamicTest> headersKeepAsMuchOfTheirTypesAsBothSidesHave() {
        return speakers.keySet().stream()
                .flatMap(from -> speakers.keySet().stream()
                        .filter(to -> !to.equals("sns"))
                        .map(to -> DynamicTest.dynamicTest(from + " to " + to, () -> check(from, to))));
    }

    private void check(String from, String to) throws Exception {
        Speaker sender = requireNonNull(speakers.get(from));
        Speaker receiver = requireNonNull(speakers.get(to));
        String target = from + "-to-" + to;
        sender.send(route(sender.sendsTo(), receiver.readsFrom(), target));

        Speaker.Heard heard = receiver.receive(target);

        assertThat(heard.body()).isEqualTo(Speaker.BODY);
        assertThat(HEADERS.stream().map(name -> show(heard.headers().get(name))))
                .containsExactly(expected(from, to));
        if (!from.equals("kinesis") && !to.equals("kinesis")) {
            assertThat(Arrays.asList(heard.id(), heard.correlation(), heard.contentType()))
                    .containsExactly(Speaker.ID, Speaker.CORRELATION, Speaker.CONTENT_TYPE);
        }
    }

    /** Makes the target, and returns the name of something of the sender's kind that leads there. */
    private String route(@Nullable Kind entrance, Kind exit, String target) throws IOException {
        String way = target + "-way";
        Map<String, Object> stream = Map.of("x-queue-type", "stream");
        if (entrance == Kind.STREAM && exit == Kind.QUEUE) {
            declare(way, stream);
            declare(target, Map.of("x-source-stream", way));
            return way;
        }
        declare(target, exit == Kind.STREAM ? stream : Map.of());
        if (entrance == null || entrance == exit) {
            return target;
        }
        if (entrance == Kind.EXCHANGE) {
            plumbing.exchangeDeclare(way, "fanout", true);
            plumbing.queueBind(target, way, "");
        } else {
            declare(way, Map.of("x-max-length", 0, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", target));
        }
        return way;
    }

    private void declare(String name, Map<String, Object> arguments) throws IOException {
        plumbing.queueDeclare(name, true, false, false, arguments);
    }

    private static String[] expected(String from, String to) {
        List<String[]> rows = TABLE.lines()
                .map(line -> line.split(" *\\| *", -1))
                .filter(cells -> List.of(cells[0].split(" ", -1)).contains(from)
                        && (cells[1].equals("*")
                                || List.of(cells[1].split(" ", -1)).contains(to)))
                .toList();
        assertThat(rows).as("the rows for this pair").hasSize(1);
        return rows.get(0)[2].split(" +", -1);
    }

    private static String show(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value == null ? "-" : value instanceof String text ? "'" + text + "'" : value.toString();
    }
}
