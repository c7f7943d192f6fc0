package io.millrace.protocol.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AcrossProtocolsTest extends KafkaFixture {
    private static final Map<String, Object> STREAM = Map.of("x-queue-type", "stream");

    private Channel channel;
    private String topic;

    @BeforeEach
    void declareStream() throws Exception {
        channel = server.connect().createChannel();
        channel.confirmSelect();
        topic = fresh("topic");
        channel.queueDeclare(topic, true, false, false, STREAM);
    }

    @Test
    void aCompressedRecordWithHeadersReachesAWorkerIntact() throws Exception {
        var deliveries = consume(workQueue(Map.of()), Map.of());
        var record = new ProducerRecord<>(topic, 0, 1_700_000_000_123L, "order-17", "two coffees");
        record.headers()
                .add("trace", "abc".getBytes(UTF_8))
                .add("raw", new byte[] {-1, 0})
                .add("content-type", "text/plain".getBytes(UTF_8));

        producer("compression.type=zstd").send(record).get();

        Delivery delivery = next(deliveries);
        Map<String, Object> headers = delivery.getProperties().getHeaders();
        assertThat(delivery.getBody()).asString(UTF_8).isEqualTo("two coffees");
        assertThat(delivery.getProperties().getContentType()).isEqualTo("text/plain");
        assertThat(delivery.getProperties().getTimestamp()).hasTime(1_700_000_000_000L);
        assertThat(headers.get("x-key")).hasToString("order-17");
        assertThat(headers.get("trace")).hasToString("abc");
        assertThat(headers).containsEntry("raw", new byte[] {-1, 0}).containsEntry("x-stream-offset", 0L);
    }

    @Test
    void aPublishToTheTopicsNameOrABoundExchangeReachesAKafkaConsumer() throws Exception {
        channel.queueBind(topic, "amq.topic", topic + ".#");
        var properties = new AMQP.BasicProperties.Builder()
                .messageId("m-1")
                .headers(Map.of("x-key", "k", "count", 7))
                .build();
        channel.basicPublish("", topic, properties, "small".getBytes(UTF_8));
        channel.basicPublish(
                "amq.topic", topic + ".eu", null, "x".repeat(50_000).getBytes(UTF_8));
        channel.waitForConfirmsOrDie();
        server.restart();

        var records = take(reader(topic), 2);

        assertThat(records).extracting(record -> record.value()).containsExactly("small", "x".repeat(50_000));
        assertThat(records.get(0).key()).isEqualTo("k");
        assertThat(records.get(0).headers())
                .extracting(header -> header.key() + "=" + new String(header.value(), UTF_8))
                .containsExactlyInAnyOrder("count=7", "message-id=m-1");
    }

    @Test
    void aConsumerOfAStreamStartsWhereItAsksAndTakesNothingAway() throws Exception {
        send("a", "b", "c");
        channel.basicPublish("", topic, null, "d".getBytes(UTF_8));
        channel.waitForConfirmsOrDie();
        var first = consume(topic, Map.of("x-stream-offset", "first"));
        var second = consume(topic, Map.of("x-stream-offset", 2));
        var last = consume(topic, Map.of("x-stream-offset", "last"));
        var recent = consume(topic, Map.of("x-stream-offset", "1h"));
        var next = consume(topic, Map.of());

        send("e");

        assertThat(bodies(first, 5)).isEqualTo("abcde");
        assertThat(bodies(second, 3)).isEqualTo("cde");
        assertThat(bodies(last, 2)).isEqualTo("de");
        assertThat(bodies(recent, 5)).isEqualTo("abcde");
        assertThat(bodies(next, 1)).isEqualTo("e");
        assertThat(channel.messageCount(topic)).isEqualTo(5);
    }

    @Test
    void aQueueSeesOnlyCommittedRecords() throws Exception {
        var deliveries = consume(workQueue(Map.of()), Map.of());
        var producer = producer("transactional.id=" + fresh("writer"));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, "aborted")).get();
        send("a");
        producer.abortTransaction();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, "b")).get();
        producer.commitTransaction();

        assertThat(bodies(deliveries, 2)).isEqualTo("ab");
    }

    @Test
    void aQueueRetriesAndDeadLettersRecordsAndKeepsItsPlaceAcrossARestart() throws Exception {
        String dead = fresh("dead");
        channel.queueDeclare(dead, true, false, false, null);
        String queue = workQueue(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", dead));
        send("a", "b", "c", "d");
        channel.basicAck(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
        channel.basicReject(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
        assertThat(channel.basicGet(queue, false).getBody()).asString(UTF_8).isEqualTo("c");

        server.restart();
        channel = server.connect().createChannel();

        assertThat(channel.messageCount(queue)).isEqualTo(2);
        assertThat(bodies(consume(queue, Map.of()), 2)).isEqualTo("cd");
        assertThat(channel.basicGet(dead, true).getBody()).asString(UTF_8).isEqualTo("b");
    }

    @Test
    void aNameBelongsToOneKindOfThing() throws Exception {
        String queue = workQueue(Map.of());

        assertThatThrownBy(
                        () -> producer().send(new ProducerRecord<>(queue, "a")).get())
                .hasCauseInstanceOf(InvalidTopicException.class);
        assertThatThrownBy(() -> channel.queueDeclare(topic, true, false, false, null))
                .cause()
                .hasMessageContaining("held by a stream");
    }

    @Test
    void deletingAStreamCancelsItsConsumers() throws Exception {
        CompletableFuture<String> cancelled = new CompletableFuture<>();
        String tag = channel.basicConsume(topic, false, (consumer, delivery) -> {}, cancelled::complete);

        channel.queueDelete(topic);

        assertThat(cancelled).succeedsWithin(PATIENCE).isEqualTo(tag);
    }

    private String workQueue(Map<String, Object> more) throws IOException {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-source-stream", topic);
        return channel.queueDeclare(fresh("queue"), true, false, false, arguments)
                .getQueue();
    }

    /** As one batch. */
    private void send(String... values) {
        var producer = producer("linger.ms=60000");
        for (String value : values) {
            var unused = producer.send(new ProducerRecord<>(topic, value));
        }
        producer.flush();
    }

    private BlockingQueue<Delivery> consume(String queue, Map<String, Object> arguments) throws IOException {
        BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
        channel.basicConsume(queue, false, arguments, (tag, delivery) -> deliveries.add(delivery), tag -> {});
        return deliveries;
    }

    private static Delivery next(BlockingQueue<Delivery> deliveries) throws InterruptedException {
        return requireNonNull(deliveries.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "no delivery came");
    }

    private static String bodies(BlockingQueue<Delivery> deliveries, int count) throws InterruptedException {
        StringBuilder bodies = new StringBuilder();
        for (int left = count; left > 0; left--) {
            bodies.append(new String(next(deliveries).getBody(), UTF_8));
        }
        return bodies.toString();
    }
}
