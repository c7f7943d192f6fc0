package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Each story uses a feature from an AMQP client, and returns what must hold after {@code kill -9}. All share the one kill. */
class QueueFeaturesKillTest {
    private static final int HOUR = 3_600_000;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private ServerProcess server;
    private Connection connection;
    private Channel channel;

    @TestFactory
    Stream<DynamicTest> eachFeatureSpansAKill(@TempDir Path data) throws Exception {
        Map<String, Executable> checks = new LinkedHashMap<>();
        killAndStart(data, Map.of("MILLRACE_EXPRESS", "true"));
        checks.put("express mode", expressMode());
        killAndStart(data, Map.of());
        checks.put("catch-all queue", catchAll());
        checks.put("back-off", backOff());
        checks.put("poison actions", poison());
        checks.put("ordered groups", orderedGroups());
        checks.put("deduplication", deduplication());
        checks.put("exactly once", exactlyOnce());
        checks.put("priority share and drop-lowest", priorities());
        checks.put("consistent hash", consistentHash());
        checks.put("rewind", rewind());
        checks.put("delays", delays());
        checks.put("redrive", redrive());
        killAndStart(data, Map.of());
        return checks.entrySet().stream().map(check -> DynamicTest.dynamicTest(check.getKey(), check.getValue()));
    }

    @AfterEach
    void kill() {
        if (server != null) {
            server.kill();
        }
        if (connection != null) {
            connection.abort();
        }
    }

    private Executable expressMode() throws Exception {
        assertThat(server.printed()).contains("Express mode");
        declare("express");
        publishAll("express", numbers(100));
        return () -> assertThat(drain("express")).isEqualTo(numbers(100));
    }

    private Executable catchAll() throws Exception {
        declare("caught", "x-catch-all", true);
        publish("amq.direct", "unbound", "before");
        return () -> {
            publish("amq.direct", "unbound", "after");
            assertThat(header(channel.basicGet("caught", true), "x-catch-all-cause"))
                    .isEqualTo("no_route");
            assertThat(drain("caught")).containsExactly("after");
        };
    }

    private Executable backOff() throws Exception {
        declare("retry", "x-retry-delay", 1, "x-retry-multiplier", 1_000, "x-retry-max-delay", HOUR);
        publish("", "retry", "m");
        giveBack(next("retry"), true);
        giveBack(next("retry"), true);
        return () -> {
            GetResponse third = next("retry");
            assertThat(header(third, "x-delivery-count")).isEqualTo("2");
            giveBack(third, true);
            assertThat(command("status", "retry")).startsWith("0 waiting, 1 delayed");
        };
    }

    private Executable poison() throws Exception {
        declare("poisoned");
        List<String> actions = List.of("dead-letter", "drop", "pause");
        for (String action : actions) {
            declare(
                    action,
                    "x-delivery-limit",
                    1,
                    "x-poison-action",
                    action,
                    "x-dead-letter-exchange",
                    "",
                    "x-dead-letter-routing-key",
                    "poisoned");
            publishAll(action, List.of("bad", "good"));
            giveBack(next(action), true);
        }
        giveBack(next("pause"), true);
        return () -> {
            for (String action : List.of("dead-letter", "drop")) {
                giveBack(next(action), true);
                assertThat(drain(action)).containsExactly("good");
            }
            assertThat(header(channel.basicGet("poisoned", true), "x-last-death-reason"))
                    .isEqualTo("delivery_limit");
            assertThat(drain("poisoned")).isEmpty();
            assertThat(drain("pause")).isEmpty();
            command("resume", "pause");
            assertThat(drain("pause")).containsExactly("bad", "good");
        };
    }

    private Executable orderedGroups() throws Exception {
        declare("groups", "x-ordered-groups", true);
        for (String text : List.of("a1", "a2", "b1", "b2", "b3")) {
            publish("", "groups", text, "x-group-id", text.substring(0, 1));
        }
        assertThat(text(next("groups"))).isEqualTo("a1");
        channel.basicAck(next("groups").getEnvelope().getDeliveryTag(), false);
        assertThat(text(next("groups"))).isEqualTo("b2");
        return () -> {
            GetResponse first = next("groups");
            assertThat(text(first)).isEqualTo("a1");
            assertThat(drain("groups")).containsExactly("b2", "b3");
            giveBack(first, true);
            assertThat(drain("groups")).containsExactly("a1", "a2");
        };
    }

    private Executable deduplication() throws Exception {
        declare("unique", "x-dedup-window", HOUR);
        publish("", "unique", "by header", "x-dedup-id", "1");
        publish("", "unique", "by message id");
        assertThat(drain("unique")).hasSize(2);
        return () -> {
            publish("", "unique", "repeat", "x-dedup-id", "1");
            publishAll("unique", List.of("by message id", "new"));
            assertThat(drain("unique")).containsExactly("new");
        };
    }

    /** The sender repeats all that it sent, and the worker is cut off within a transaction. */
    private Executable exactlyOnce() throws Exception {
        declare("orders", "x-dedup-window", HOUR);
        declare("invoices");
        publishAll("orders", numbers(3));
        Channel worker = connection.createChannel();
        worker.txSelect();
        bill(worker);
        worker.txCommit();
        bill(worker);
        worker.messageCount("orders");
        return () -> {
            publishAll("orders", numbers(4));
            Channel successor = connection.createChannel();
            successor.txSelect();
            while (bill(successor)) {
                successor.txCommit();
            }
            assertThat(drain("invoices")).isEqualTo(numbers(4));
        };
    }

    private static boolean bill(Channel worker) throws IOException {
        GetResponse order = worker.basicGet("orders", false);
        if (order != null) {
            worker.basicPublish("", "invoices", null, order.getBody());
            worker.basicAck(order.getEnvelope().getDeliveryTag(), false);
        }
        return order != null;
    }

    private Executable priorities() throws Exception {
        declare("levels", "x-max-priority", 9, "x-priority-share", 2, "x-max-length", 6, "x-overflow", "drop-lowest");
        publishWithPriorities(9, 9, 9, 9, 0, 1);
        assertThat(text(channel.basicGet("levels", true))).isEqualTo("9");
        return () -> {
            publishWithPriorities(9, 1);
            assertThat(drain("levels")).containsExactly("9", "1", "9", "9", "1", "9");
        };
    }

    private void publishWithPriorities(int... priorities) throws Exception {
        for (int priority : priorities) {
            channel.basicPublish(
                    "",
                    "levels",
                    new AMQP.BasicProperties.Builder().priority(priority).build(),
                    String.valueOf(priority).getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    private Executable consistentHash() throws Exception {
        channel.exchangeDeclare("hash", "x-consistent-hash", true, false, Map.of("hash-property", "message_id"));
        for (String queue : List.of("left", "right")) {
            declare(queue);
            channel.queueBind(queue, "hash", "10");
        }
        for (String number : numbers(20)) {
            publish("hash", "", number);
        }
        List<String> left = drain("left");
        assertThat(left).hasSizeBetween(1, 19);
        return () -> {
            for (String number : numbers(20)) {
                publish("hash", "", number);
            }
            assertThat(drain("left")).isEqualTo(left);
            assertThat(drain("right")).hasSize(2 * (20 - left.size()));
        };
    }

    private Executable rewind() throws Exception {
        declare("events", "x-queue-type", "stream");
        declare("fed", "x-source-stream", "events");
        publishAll("events", numbers(4));
        assertThat(drain("fed")).hasSize(4);
        command("rewind", "fed", "--to", "1");
        assertThat(text(channel.basicGet("fed", true))).isEqualTo("1");
        return () -> assertThat(drain("fed")).containsExactly("2", "3");
    }

    private Executable delays() throws Exception {
        declare("delays");
        channel.exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        channel.queueBind("delays", "later", "");
        for (int millis : List.of(HOUR, 1_000)) {
            publish("", "delays", "after " + millis, "x-deliver-after", millis);
            publish("", "delays", "at " + millis, "x-deliver-at", System.currentTimeMillis() + millis);
            publish("later", "", "exchange " + millis, "x-delay", millis);
        }
        return () -> {
            await().atMost(PATIENCE).until(() -> channel.messageCount("delays") >= 3);
            assertThat(drain("delays")).containsExactly("after 1000", "at 1000", "exchange 1000");
            assertThat(command("status", "delays")).startsWith("0 waiting, 3 delayed");
        };
    }

    /** A full queue keeps the redrive half done until after the kill. */
    private Executable redrive() throws Exception {
        declare("failed");
        declare("jobs", "x-max-length", 2, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "failed");
        for (String number : numbers(4)) {
            publish("", "jobs", number);
            giveBack(next("jobs"), false);
        }
        command("redrive", "failed", "--rate", "100");
        await().atMost(PATIENCE).until(() -> command("status", "failed").contains("is blocked"));
        return () -> {
            for (String number : numbers(4)) {
                assertThat(text(next("jobs"))).isEqualTo(number);
            }
            assertThat(command("status", "failed")).startsWith("0 waiting").contains("is completed. It has moved 4");
        };
    }

    private void killAndStart(Path data, Map<String, String> environment) throws Exception {
        kill();
        server = ServerProcess.serve(data, TestServer.HOST, 0, environment);
        connection = TestServer.factory(server.awaitReady()).newConnection();
        channel = connection.createChannel();
        channel.confirmSelect();
    }

    private String command(String... arguments) {
        return QueueCommandTest.runAgainst(server.httpUrl(), arguments);
    }

    private void declare(String queue, Object... arguments) throws IOException {
        channel.queueDeclare(queue, true, false, false, table(arguments));
    }

    /** Its text is also its message id. */
    private void publish(String exchange, String key, String text, Object... headers) throws Exception {
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .messageId(text)
                .headers(table(headers))
                .build();
        channel.basicPublish(exchange, key, properties, text.getBytes(UTF_8));
        channel.waitForConfirmsOrDie();
    }

    private void publishAll(String queue, List<String> texts) throws Exception {
        for (String text : texts) {
            publish("", queue, text);
        }
    }

    /** Waits for a message, and leaves it unacknowledged. */
    private GetResponse next(String queue) {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> channel.basicGet(queue, false), Objects::nonNull);
    }

    /** Returns once the broker has seen it. */
    private void giveBack(GetResponse message, boolean requeue) throws IOException {
        channel.basicNack(message.getEnvelope().getDeliveryTag(), false, requeue);
        channel.exchangeDeclarePassive("amq.direct");
    }

    private List<String> drain(String queue) throws IOException {
        return Bodies.drain(channel, queue);
    }

    private static String text(GetResponse message) {
        return new String(message.getBody(), UTF_8);
    }

    private static String header(GetResponse message, String name) {
        return String.valueOf(message.getProps().getHeaders().get(name));
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }

    private static Map<String, Object> table(Object... pairs) {
        Map<String, Object> table = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            table.put((String) pairs[i], pairs[i + 1]);
        }
        return table;
    }
}
