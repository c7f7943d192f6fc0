package io.millrace.protocol.stomp;

import static io.millrace.protocol.stomp.StompClient.frame;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.millrace.protocol.stomp.StompClient.Received;
import io.millrace.server.TestServer;
import io.millrace.sim.Dice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StompTest {
    private static TestServer server;

    private final List<StompClient> clients = new ArrayList<>();
    private final String name = "q-" + UUID.randomUUID();
    private final String queue = "/queue/" + name;
    private final String topic = "/topic/" + name;
    private StompClient client;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, "max-message-size=1MiB", "max-transaction-size=64KiB");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void connectFirst() throws IOException {
        client = connect();
    }

    @AfterEach
    void closeAll() throws IOException {
        for (StompClient each : clients) {
            each.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"'', 1.0", "'accept-version:1.0,1.1', 1.1", "'accept-version:1.2,1.0,2.0', 1.2"})
    void theNewestCommonVersionIsAgreed(String header, String version) throws IOException {
        StompClient raw = open();
        raw.write("STOMP\r\nhost:localhost\r\nheart-beat:10,5000\r\n" + (header.isEmpty() ? "" : header + "\r\n")
                + "\r\n\0");

        assertThat(raw.expect("CONNECTED").headers())
                .containsEntry("version", version)
                .containsEntry("heart-beat", "5000,1000");
    }

    @ParameterizedTest
    @CsvSource({
        "CONNECT, accept-version:3.0, Supported versions",
        "CONNECT, login:nobody, wrong user name or password",
        "CONNECT, host:elsewhere, elsewhere",
        "CONNECT, heart-beat:1, two numbers",
        "SEND, destination:/queue/q, log in",
        "POST / HTTP/1.1, a:b, Could not interpret"
    })
    void aBadStartIsRefused(String verb, String header, String fault) throws IOException {
        StompClient raw = open();
        raw.tell(verb, header);

        assertThat(raw.expect("ERROR").text()).contains(fault);
        assertThat(raw.rest()).isBlank();
    }

    @Test
    void headersAndBodyComeBackAsSent() throws IOException {
        String[] headers = {
            "content-type:text/plain",
            "content-encoding:none",
            "persistent:true",
            "priority:3",
            "correlation-id:c",
            "reply-to:/queue/r",
            "expiration:600000",
            "amqp-message-id:m",
            "timestamp:17",
            "type:t",
            "user-id:guest",
            "app-id:a",
            "a\\cb:😀 \\n\\r\\\\\\c",
            "empty:",
            "content-length:3"
        };
        client.send(queue, "a\0b", headers);
        client.ask("SUBSCRIBE", "id:s", "destination:" + queue);

        Received message = client.message();
        assertThat(message.text()).isEqualTo("a\0b");
        assertThat(message.headers().entrySet().stream().map(each -> each.getKey() + ":" + each.getValue()))
                .contains(headers)
                .contains("subscription:s", "destination:" + queue, "redelivered:false")
                .noneMatch(header -> header.startsWith("receipt") || header.startsWith("ack"));
    }

    @Test
    void theOldestVersionHasNoEscapesAndCannotBeGivenAForgedHeader() throws IOException {
        StompClient old = connect("accept-version:1.0");
        old.ask("SUBSCRIBE", "destination: " + queue, "ack:client");
        old.send(queue, "own", "path:c:\\new");
        client.send(queue, "foreign", "note:a\\nforged\\cb", "subscription:forged");

        assertThat(old.message().headers()).containsEntry("path", "c:\\new");
        Received foreign = old.message();
        assertThat(foreign.headers())
                .containsEntry("note", "a\\nforged:b")
                .doesNotContainKeys("forged", "subscription");
        old.ask("ACK", "message-id:" + foreign.header("message-id"));
        old.ask("DISCONNECT");
        assertThat(leftIn(queue)).isEmpty();
    }

    @Test
    void aCumulativeAckCoversOnlyItsOwnSubscription() throws IOException {
        client.ask("SUBSCRIBE", "id:a", "ack:client", "destination:" + queue + "a");
        client.ask("SUBSCRIBE", "id:b", "ack:client-individual", "destination:" + queue + "b");
        for (int n = 1; n <= 3; n++) {
            client.send(queue + "a", "a" + n);
            client.send(queue + "b", "b" + n);
        }
        List<Received> messages = client.messages();
        client.ask("UNSUBSCRIBE", "id:a");
        client.tell("ACK", "id:" + messages.get(2).header("ack"));
        client.tell("ACK", "id:" + messages.get(3).header("ack"));
        client.ask("DISCONNECT");

        assertThat(leftIn(queue + "a")).containsExactly("a3");
        assertThat(leftIn(queue + "b")).containsExactly("b1", "b3");
    }

    @Test
    void aNackReturnsOrDeadLettersWithinThePrefetch() throws IOException {
        client.ask("SUBSCRIBE", "id:dead", "destination:" + queue + "dead");
        client.ask(
                "SUBSCRIBE",
                "id:s",
                "ack:client",
                "prefetch-count:1",
                "destination:" + queue,
                "x-dead-letter-exchange:",
                "x-dead-letter-routing-key:" + name + "dead");
        client.send(queue, "one");
        client.send(queue, "two");
        client.tell("NACK", "id:" + client.message().header("ack"));
        Received again = client.message();
        client.tell("NACK", "id:" + again.header("ack"), "requeue:false", "x-error:no such order");

        assertThat(again.headers()).containsEntry("redelivered", "true");
        List<Received> rest = client.messages();
        assertThat(rest).extracting(Received::text).containsExactlyInAnyOrder("one", "two");
        assertThat(rest)
                .anySatisfy(dead -> assertThat(dead.headers())
                        .containsEntry("subscription", "dead")
                        .containsEntry("x-error", "no such order")
                        .containsEntry("x-first-death-reason", "rejected"));
    }

    @Test
    void aTransactionSendsAndSettlesAtItsCommit() throws IOException {
        client.send(queue, "in");
        client.ask("SUBSCRIBE", "id:s", "ack:client", "destination:" + queue);
        String ack = "id:" + client.message().header("ack");
        for (String id : List.of("dropped", "kept")) {
            client.tell("BEGIN", "transaction:" + id);
            client.tell("ACK", ack, "transaction:" + id);
            client.send(queue + "out", id, "transaction:" + id);
        }
        assertThat(leftIn(queue + "out")).isEmpty();
        client.tell("ABORT", "transaction:dropped");
        client.ask("COMMIT", "transaction:kept");
        client.ask("DISCONNECT");

        assertThat(leftIn(queue + "out")).containsExactly("kept");
        assertThat(leftIn(queue)).isEmpty();
    }

    @Test
    void aTransactionThatLacksAFrameCannotBeCommitted() throws IOException {
        client.tell("BEGIN", "transaction:t");
        client.send(queue, "first", "transaction:t");
        client.write(frame("SEND", "x".repeat(64 << 10), "destination:" + queue, "transaction:t")
                + frame("COMMIT", "", "transaction:t"));

        assertThat(client.expect("ERROR").text()).contains("larger than configured max size 65536");
        assertThat(client.rest()).isBlank();
        assertThat(leftIn(queue)).isEmpty();
    }

    @Test
    void selectorsWorkOnQueuesAndTopics() throws IOException {
        client.ask("SUBSCRIBE", "id:q", "destination:" + queue, "selector:n > 9");
        client.ask("SUBSCRIBE", "id:t", "destination:" + topic + ".*", "selector:n <= 9");
        for (String n : List.of("9", "10")) {
            client.send(queue, "q" + n, "n:" + n);
            client.send(topic + ".x", "t" + n, "n:" + n);
        }

        assertThat(client.messages())
                .extracting(each -> each.text() + " " + each.header("destination"))
                .containsExactly("t9 " + topic + ".x", "q10 " + queue);
        assertThat(leftIn(queue)).containsExactly("q9");
    }

    @Test
    void aDurableSubscriptionOutlivesItsClientAndTheServer() throws IOException {
        String[] durable = {"id:d", "destination:" + topic, "durable:true", "auto-delete:false"};
        client.ask("SUBSCRIBE", durable);
        client.ask("DISCONNECT");
        connect().send(topic, "kept");
        closeAll();
        server.restart();

        StompClient changed = connect();
        changed.tell("SUBSCRIBE\nselector:n = 1", durable);
        assertThat(changed.expect("ERROR").text()).contains("inequivalent arg 'x-subscription-selector'");
        StompClient back = connect();
        back.ask("SUBSCRIBE", durable);
        assertThat(back.bodies()).containsExactly("kept");
        back.ask("UNSUBSCRIBE", "id:d");
        back.send(topic, "deleted with it");
        back.ask("UNSUBSCRIBE", durable);
        back.ask("SUBSCRIBE", durable);
        assertThat(back.bodies()).isEmpty();
    }

    @Test
    void aTemporaryQueueTakesRepliesFromStompAndAmqp() throws Exception {
        client.send(queue, "to amqp", "reply-to:/temp-queue/r");
        client.send(queue, "to stomp", "reply-to:/temp-queue/r");
        Channel channel = server.connect().createChannel();
        GetResponse request = channel.basicGet(name, true);
        channel.basicPublish("", request.getProps().getReplyTo(), new AMQP.BasicProperties(), "first".getBytes(UTF_8));
        assertThat(client.message().text()).isEqualTo("first");
        StompClient worker = connect();
        worker.ask("SUBSCRIBE", "id:s", "destination:/amq/queue/" + name);
        worker.send(worker.message().header("reply-to"), "second");

        assertThat(client.message().headers()).containsEntry("subscription", "/temp-queue/r");

        channel.queueDelete(name);
        assertThat(worker.expect("ERROR").headers())
                .containsEntry("message", "Server cancelled subscription")
                .containsEntry("subscription", "s");
    }

    @Test
    void aQueueThatWasDeletedIsMadeAgainAsItsSenderFirstAskedFor() throws Exception {
        client.send(queue, "deleted with it", "x-max-priority:3");
        server.connect().createChannel().queueDelete(name);

        client.send(queue, "low");
        client.send(queue, "high", "priority:3");

        client.ask("SUBSCRIBE", "id:s", "destination:/amq/queue/" + name);
        assertThat(client.bodies()).containsExactly("high", "low");
    }

    @Test
    void aQueueThatWentWithItsSubscriptionIsMadeAfreshByTheNextFrame() throws IOException {
        client.write(frame("SUBSCRIBE", "", "id:s", "destination:" + queue, "auto-delete:true")
                + frame("UNSUBSCRIBE", "", "id:s")
                + frame("SEND", "kept", "destination:" + queue, "receipt:r"));
        client.expect("RECEIPT");

        assertThat(leftIn(queue)).containsExactly("kept");
    }

    @Test
    void anExpirationIsStoredAsAmqpWritesIt() throws Exception {
        client.send(queue, "", "expiration: +600000");

        assertThat(server.connect()
                        .createChannel()
                        .basicGet(name, true)
                        .getProps()
                        .getExpiration())
                .isEqualTo("600000");
    }

    @Test
    void headersAreLimitedByWhatTheyTakeAsUtf8() throws IOException {
        client.write(frame("SEND", "", "destination:" + queue, "a:" + "é".repeat(30_000))
                .getBytes(ISO_8859_1));

        assertThat(client.expect("ERROR").text()).contains("more than 65536 bytes");
    }

    @Test
    void aStreamIsReadFromAnOffset() throws IOException {
        for (String body : List.of("0", "1", "2")) {
            client.send(queue, body, "x-queue-type:stream");
        }
        client.ask("SUBSCRIBE", "id:s", "destination:/amq/queue/" + name, "x-stream-offset:offset=1");

        assertThat(client.bodies()).containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SEND        | a:b                                        | must include the header 'destination'
        SEND        | destination:orders                         | not a valid destination
        SEND        | destination:/queue/x priority:high         | whole number
        SEND        | destination:/queue/x user-id:other         | another user
        SEND        | destination:/queue/x x-deliver-after:soon  | x-deliver-after
        SUBSCRIBE   | destination:/queue/x selector:a=           | invalid selector
        SUBSCRIBE   | destination:/topic/x durable:true          | must include the header 'id'
        SUBSCRIBE   | destination:/topic/x x-queue-name:amq.x    | not start with
        SUBSCRIBE   | destination:/queue/x ack:never             | client-individual
        UNSUBSCRIBE | id:none                                    | existing subscription
        ACK         | id:another@@1@@1                           | no message of this connection
        COMMIT      | transaction:none                           | Invalid transaction
        """)
    void aSenselessFrameGetsAnErrorAndTheConnectionGoesOn(String verb, String headers, String fault)
            throws IOException {
        client.tell(verb + "\nreceipt:bad", headers.split(" "));

        Received error = client.expect("ERROR");
        assertThat(error.text()).contains(fault);
        assertThat(error.headers()).containsEntry("receipt-id", "bad");
        client.send(queue, "still heard");
    }

    @Test
    void aFullQueueGivesAnErrorInPlaceOfTheReceipt() throws IOException {
        client.send(queue, "fits", "x-max-length:1", "x-overflow:reject-publish");
        client.tell("SEND", "destination:" + queue, "receipt:2");

        assertThat(client.expect("ERROR").headers())
                .containsEntry("message", "Message rejected")
                .containsEntry("receipt-id", "2");
    }

    @ParameterizedTest
    @MethodSource
    void brokenInputEndsTheConnectionAfterEarlierReceipts(List<String> inputAndFault) throws IOException {
        client.write(frame("SEND", "safe", "destination:" + queue, "receipt:1") + inputAndFault.get(0));

        client.expect("RECEIPT");
        assertThat(client.expect("ERROR").text()).contains(inputAndFault.get(1));
        assertThat(client.rest()).isBlank();
        assertThat(leftIn(queue)).containsExactly("safe");
    }

    static List<List<String>> brokenInputEndsTheConnectionAfterEarlierReceipts() {
        return List.of(
                List.of("SEND\ncontent-length:1048577\n\n", "larger than configured max size 1048576"),
                List.of("SEND\n\n" + "x".repeat((1 << 20) + 1), "larger than configured max size 1048576"),
                List.of("ACK\n\n" + "x".repeat(8193), "max size 8192"),
                List.of("SEND\ncontent-length:1\n\nab\0", "longer than its content-length"),
                List.of("SEND\ncontent-length:-1\n\n", "must be from 0"),
                List.of("SEND\na:" + "x".repeat(64 << 10), "more than 65536 bytes"),
                List.of("SEND\n" + "a:b\n".repeat(1001), "more than 1000 headers"),
                List.of("SEND\na:\\t\n", "escape"),
                List.of("SEND\nno colon\n", "no colon"),
                List.of("SEND\na:b\0", "before the empty line"),
                List.of("x".repeat(17), "command of STOMP"),
                List.of(frame("SUBSCRIBE", "", "destination:/exchange/none/k"), "no exchange 'none'"));
    }

    @Test
    void framesMaySplitAnywhereAndAHalfClosedClientGetsItsReceipts() throws IOException {
        String large = "y".repeat(1 << 20);
        for (byte each : ("\r\n" + frame("SEND", "é", "destination:" + queue) + "\n\n").getBytes(UTF_8)) {
            client.write(new byte[] {each});
        }
        client.write(frame("SEND", large, "destination:" + queue, "receipt:1"));
        client.endOutput();

        client.expect("RECEIPT");
        assertThat(client.rest()).isBlank();
        assertThat(leftIn(queue)).containsExactly("é", large);
    }

    /** A fault of ours would close the socket without a word. */
    @Test
    void anyRunOfFramesEndsWithTheLastReceiptOrAnError() throws IOException {
        Dice dice = new Dice(1);
        int completed = 0;
        for (int round = 0; round < 60; round++) {
            StompClient wild = connect("accept-version:" + dice.pick("1.0", "1.1", "1.2"));
            StringBuilder frames = new StringBuilder();
            for (int left = 30; left > 0; left--) {
                String[] headers = {
                    "destination:"
                            + dice.pick(
                                    queue + round,
                                    topic,
                                    "/exchange/amq.fanout",
                                    "/reply-queue/x",
                                    "/temp-queue/t",
                                    "/queue/"),
                    "id:" + dice.below(3),
                    dice.pick("receipt:r", "transaction:t\nreceipt:tx", "ack:client", "selector:a IS NULL", "a:b"),
                    dice.pick(
                            "receipt:r",
                            "reply-to:/temp-queue/t",
                            "prefetch-count:1",
                            "persistent:true",
                            "expiration:0",
                            "a:b")
                };
                frames.append(frame(
                        dice.pick(
                                "SEND",
                                "SEND",
                                "SUBSCRIBE",
                                "SUBSCRIBE",
                                "UNSUBSCRIBE",
                                "BEGIN",
                                "COMMIT",
                                "ABORT",
                                "NACK"),
                        "",
                        headers));
            }
            wild.write(frames + frame("DISCONNECT", "", "receipt:bye"));

            String[] answers = wild.rest().split("\0\n", -1);
            String last = answers[answers.length - 2].strip();
            assertThat(last).matches("(?s)RECEIPT\nreceipt-id:bye|ERROR\n(message:[a-z_]+\n|.*receipt-id:tx).*");
            completed += last.startsWith("RECEIPT") ? 1 : 0;
        }
        assertThat(completed).isGreaterThan(10);
    }

    @Test
    void aSilentClientHearsHeartbeatsAndIsThenDropped() throws IOException {
        assertThat(connect("heart-beat:1,1").rest()).matches("\n{2,}");
    }

    private List<String> leftIn(String destination) throws IOException {
        StompClient reader = connect();
        reader.ask("SUBSCRIBE", "id:s", "destination:" + destination);
        List<String> bodies = reader.bodies();
        reader.ask("DISCONNECT");
        return bodies;
    }

    private StompClient connect(String... headers) throws IOException {
        clients.add(StompClient.connect(server.stompPort(), headers));
        return clients.get(clients.size() - 1);
    }

    private StompClient open() throws IOException {
        clients.add(StompClient.open(server.stompPort()));
        return clients.get(clients.size() - 1);
    }
}
