package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.millrace.protocol.kafka.KafkaFixture;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class TraceTest extends KafkaFixture {
    private Channel channel;

    @BeforeEach
    void connect() throws Exception {
        channel = closedLater(server.connect()).createChannel();
        channel.confirmSelect();
    }

    @Test
    void theWholeStoryOutlastsAKill(@TempDir Path data) throws Exception {
        try (ServerProcess process = ServerProcess.serve(data)) {
            Connection connection = TestServer.factory(process.awaitReady()).newConnection();
            channel = connection.createChannel();
            channel.confirmSelect();
            declare("dead");
            declare("orders", "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead");
            publish("", "orders", "order-17", null);
            long tag = take("orders");
            var about = new AMQP.BasicProperties.Builder().headers(Map.of("x-error-for", tag));
            channel.basicPublish("", "amq.error", about.build(), "no such customer".getBytes(UTF_8));
            channel.basicReject(tag, false);
            channel.basicAck(take("dead"), false);
            assertThat(channel.messageCount("dead")).isZero();
            process.kill();
            connection.abort();
        }

        try (ServerProcess process = ServerProcess.serve(data)) {
            process.awaitReady();
            assertThat(traceAt(process.httpUrl(), "order-17"))
                    .containsExactly(
                            "Message order-17",
                            "published by guest on AMQP, routed to queue 'orders' (addressed to 'orders')",
                            "delivered from queue 'orders' to guest on AMQP",
                            "failed in queue 'orders', says guest on AMQP (no such customer)",
                            "rejected in queue 'orders' by guest on AMQP",
                            "dead-lettered from queue 'orders' to queue 'dead'",
                            "delivered from queue 'dead' to guest on AMQP",
                            "acknowledged in queue 'dead' by guest on AMQP");
        }
    }

    @Test
    void eachCopyMeetsItsOwnFate() throws Exception {
        declare("brief", "x-message-ttl", 0);
        declare("tiny", "x-max-length", 0);
        declare("purged");
        declare("held");
        for (String queue : List.of("brief", "tiny", "purged", "held")) {
            channel.queueBind(queue, "amq.fanout", "");
        }
        publish("amq.fanout", "k", "copied", null);
        long tag = take("held");
        channel.queuePurge("held");
        channel.queuePurge("purged");
        channel.basicNack(tag, false, true);
        channel.queueDelete("held");
        channel.queueDelete("purged");

        assertThat(trace("copied"))
                .containsExactly(
                        "Message copied",
                        "published by guest on AMQP, routed to queue 'brief', queue 'tiny', queue 'purged', queue 'held' (through exchange 'amq.fanout' with key 'k')",
                        "expired in queue 'brief'",
                        "dropped from queue 'tiny' (the queue was full)",
                        "delivered from queue 'held' to guest on AMQP",
                        "dropped from queue 'purged' (the queue was purged)",
                        "returned to queue 'held'",
                        "dropped from queue 'held' (the queue was deleted)");
    }

    @Test
    void aMessageThatNoQueueTookIsToldOfToo() throws Exception {
        declare("once", "x-dedup-window", 60_000);
        publish("", "once", "twice", null);
        publish("", "once", "twice", null);
        publish("amq.direct", "nowhere", "astray", null);

        assertThat(trace("twice"))
                .last()
                .isEqualTo("published by guest on AMQP (addressed to 'once'; queue 'once' dropped it as a repeat)");
        assertThat(trace("astray")).last().asString().endsWith("with key 'nowhere'; unroutable)");
    }

    @Test
    void correlationIdsLeadFromWorkerToWorker() throws Exception {
        declare("steps");
        publish("", "steps", "request", null);
        publish("", "steps", "unrelated", null);
        publish("", "steps", "charge", "request");
        publish("", "steps", null, "charge");

        assertThat(trace("charge"))
                .filteredOn(line -> line.contains("essage"))
                .containsExactly(
                        "Related message request",
                        "Message charge, correlation id request",
                        "Message, correlation id charge");
    }

    @Test
    void aMessageWithoutAnIdIsFoundByItsOffsetOrATracedHeader() throws Exception {
        declare("plain", "x-trace-header", "customer");
        publish("", "plain", null, null);
        publish("", "plain", null, null);
        channel.basicPublish(
                "",
                "plain",
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("customer", 4711))
                        .build(),
                new byte[0]);
        channel.basicGet("plain", true);

        assertThat(trace("--queue", "plain", "--offset", "0"))
                .hasSize(4)
                .last()
                .asString()
                .startsWith("acknowledged");
        assertThat(trace("--queue", "plain", "--offset", "1")).hasSize(2);
        assertThat(trace("4711")).hasSize(2).first().isEqualTo("Message, header 4711");
    }

    @Test
    void aKafkaRecordIsFoundByItsKeyAndFollowedIntoAQueue() throws Exception {
        declare("events", "x-queue-type", "stream");
        declare("workers", "x-source-stream", "events");
        KafkaProducer<String, String> producer = producer("linger.ms=1000", "compression.type=zstd");
        var unused = producer.send(new ProducerRecord<>("events", "other", "v"));
        unused = producer.send(new ProducerRecord<>("events", "cart-9", "v"));
        producer.flush();
        take("workers");
        channel.basicAck(take("workers"), true);
        channel.messageCount("workers");
        admin().alterConsumerGroupOffsets("audit", Map.of(new TopicPartition("events", 0), new OffsetAndMetadata(2)))
                .all()
                .get();

        assertThat(trace("cart-9"))
                .containsExactly(
                        "Message, key cart-9",
                        "published by guest on Kafka, routed to stream 'events' partition 0 offset 1",
                        "taken from stream 'events' partition 0 offset 1 by queue 'workers'",
                        "delivered from queue 'workers' to guest on AMQP",
                        "acknowledged in queue 'workers' by guest on AMQP",
                        "acknowledged in stream 'events' partition 0 offset 1 by group 'audit' (it committed a later offset)");
    }

    @Test
    void aFetchCountsAsADeliveryOfTheRecordsThatItCarried() throws Exception {
        declare("fetched", "x-queue-type", "stream");
        publish("", "fetched", "passed-over", null);
        publish("", "fetched", "read", null);
        KafkaConsumer<String, String> reader = reader("fetched", "client.id=audit");
        reader.seek(new TopicPartition("fetched", 0), 1);
        take(reader, 1);

        assertThat(trace("read"))
                .last()
                .isEqualTo("delivered from stream 'fetched' partition 0 offset 1 to Kafka client 'audit' at");
        assertThat(trace("passed-over")).last().asString().startsWith("published");
    }

    @Test
    void onlyTheRecordsOfAnAbortedTransactionAreSaidToBeAborted() throws Exception {
        declare("ledger", "x-queue-type", "stream");
        KafkaProducer<String, String> producer = producer("transactional.id=t");
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("ledger", "inside", "v")).get();
        producer().send(new ProducerRecord<>("ledger", "outside", "v")).get();
        producer.abortTransaction();

        assertThat(trace("inside")).last().asString().startsWith("aborted in stream 'ledger'");
        assertThat(trace("outside")).last().asString().startsWith("published");
    }

    @Test
    void whatAClientWroteCannotSteerTheTerminal() throws Exception {
        publish("", "\u001b[2J\nforged", "a&b=c d\u0007", null);

        assertThat(trace("a&b=c d\u0007"))
                .containsExactly(
                        "Message a&b=c d", "published by guest on AMQP (addressed to '[2J forged'; unroutable)");
    }

    @Test
    void changesAndFailedLoginsAreNoted() throws Exception {
        declare("noted");
        declare("noted");
        assertThatThrownBy(() -> server.connect(factory -> factory.setPassword("wrong")))
                .isInstanceOf(IOException.class);

        assertThat(HttpCalls.send(HttpCalls.GUEST, "GET", server.httpUrl() + "/api/activity?limit=3", "")
                        .body())
                .containsSubsequence("failed to log in as 'guest'", "created queue 'noted'")
                .containsOnlyOnce("'noted'");
        assertThat(Commands.run("activity", "--limit", 3, "--url", server.httpUrl())
                        .succeeded())
                .containsSubsequence("WHO", "failed to log in", "guest on AMQP", "created queue 'noted'");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(trace("never-sent")).singleElement().asString().contains("no such message is in the activity log");
        assertThat(trace("--queue", "q")).first().asString().contains("either an ID, or --queue and --offset");
        assertThat(trace("--queue", "q", "--offset", "-1"))
                .singleElement()
                .asString()
                .contains("offset must be a whole number");
    }

    private void declare(String queue, Object... arguments) throws IOException {
        Map<String, Object> map = new HashMap<>();
        for (int i = 0; i < arguments.length; i += 2) {
            map.put((String) arguments[i], arguments[i + 1]);
        }
        channel.queueDeclare(queue, true, false, false, map);
    }

    private void publish(String exchange, String key, String id, String correlationId) throws Exception {
        var properties = new AMQP.BasicProperties.Builder().messageId(id).correlationId(correlationId);
        channel.basicPublish(exchange, key, properties.build(), new byte[0]);
        channel.waitForConfirmsOrDie();
    }

    private long take(String queue) throws IOException {
        return channel.basicGet(queue, false).getEnvelope().getDeliveryTag();
    }

    private List<String> trace(String... arguments) {
        return traceAt(server.httpUrl(), arguments);
    }

    /** Without the times and addresses, which differ from run to run. */
    private static List<String> traceAt(String url, String... arguments) {
        StringWriter printed = new StringWriter();
        CommandLine command =
                Main.commandLine().setOut(new PrintWriter(printed, true)).setErr(new PrintWriter(printed, true));
        command.execute(Stream.concat(Stream.of("trace", "--url", url), Stream.of(arguments))
                .toArray(String[]::new));
        return printed.toString()
                .lines()
                .map(line -> line.replaceAll("^  [-\\d]+ [:.\\d]+  | 127\\.0\\.0\\.1:\\d+| after [.\\d]+ m?s", ""))
                .toList();
    }
}
