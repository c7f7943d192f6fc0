package io.millrace.protocol.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.OffsetOutOfRangeException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConditionalAppendTest extends StreamFixture {
    private String topic;

    @BeforeEach
    void createTopic() throws Exception {
        topic = topic(Map.of());
    }

    @Test
    void ofTwoProducersThatExpectOneOffsetTheSecondIsRefusedAndCanTryAgain() throws Exception {
        var loser = producer();
        assertThat(send(producer(), "won", "0").get().offset()).isZero();

        assertThatThrownBy(send(loser, "lost", "0")::get)
                .cause()
                .isInstanceOf(OffsetOutOfRangeException.class)
                .hasMessage("offset 0 was expected, but the next in partition 0 of stream '" + topic + "' is 1");
        assertThatThrownBy(send(loser, "early", "2")::get).hasCauseInstanceOf(OffsetOutOfRangeException.class);
        send(loser, "again", "1").get();

        assertThat(stored()).containsExactly("won", "again");
    }

    @Test
    void everyRecordOfABatchMustGetItsOwnOffset() throws Exception {
        var producer = producer("linger.ms=60000", "compression.type=lz4");
        var plain = producer.send(new ProducerRecord<>(topic, 0, null, "plain"));
        var fitting = List.of(plain, send(producer, "a", "1"), send(producer, "b", "2"));
        producer.flush();
        var clashing = List.of(send(producer, "c", "3"), send(producer, "d", "3"));
        producer.flush();

        assertThat(fitting.get(2).get().offset()).isEqualTo(2);
        assertThat(clashing)
                .allSatisfy(sent -> assertThatThrownBy(sent::get).hasCauseInstanceOf(OffsetOutOfRangeException.class));
        assertThat(stored()).containsExactly("plain", "a", "b");
    }

    @Test
    void aHeaderThatIsNoOffsetIsRefusedByName() throws Exception {
        var producer = producer();
        for (String value : new String[] {"-1", "first", "9".repeat(20), null}) {
            assertThatThrownBy(send(producer, "bad", value)::get)
                    .cause()
                    .isInstanceOf(InvalidRecordException.class)
                    .hasMessageContaining("x-expected-offset must be a whole number");
        }

        Channel channel = server.connect().createChannel();
        channel.txSelect();
        publish(channel, "", "bad", true);
        assertThatThrownBy(channel::txCommit).cause().hasMessageContaining("x-expected-offset must be a whole number");
        assertThat(stored()).isEmpty();
    }

    @Test
    void aPublishThatIsRefusedReachesNoQueueAndTakesThoseBehindItAlong() throws Exception {
        Channel inspector = server.connect().createChannel();
        String queue = inspector.queueDeclare().getQueue();
        inspector.queueBind(queue, "amq.direct", topic);
        inspector.queueBind(topic, "amq.direct", topic);
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        publish(channel, "amq.direct", "won", 0);
        channel.waitForConfirmsOrDie();

        assertThatThrownBy(() -> {
                    publish(channel, "amq.direct", "lost", "0");
                    publish(channel, "amq.direct", "would fit", 1L);
                    channel.waitForConfirmsOrDie();
                })
                .isInstanceOf(ShutdownSignalException.class)
                .hasMessageContaining("PRECONDITION_FAILED - offset 0 was expected");
        assertThat(inspector.messageCount(queue)).isEqualTo(1);
        assertThat(stored()).containsExactly("won");
    }

    @Test
    void aTransactionsMessagesCountEachOtherAndFailTogether() throws Exception {
        Channel channel = server.connect().createChannel();
        channel.txSelect();
        channel.basicPublish("", topic, null, "plain".getBytes(UTF_8));
        publish(channel, "", "a", 1);
        channel.txCommit();
        publish(channel, "", "b", 2);
        publish(channel, "", "c", 2);

        assertThatThrownBy(channel::txCommit).cause().hasMessageContaining("offset 2 was expected");
        assertThat(stored()).containsExactly("plain", "a");
    }

    private Future<RecordMetadata> send(KafkaProducer<String, String> producer, String value, String expected) {
        ProducerRecord<String, String> record = new ProducerRecord<>(topic, 0, null, value);
        record.headers().add("x-expected-offset", expected == null ? null : expected.getBytes(UTF_8));
        return producer.send(record);
    }

    private void publish(Channel channel, String exchange, String body, Object expected) throws IOException {
        var properties = new AMQP.BasicProperties.Builder().headers(Map.of("x-expected-offset", expected));
        channel.basicPublish(exchange, topic, properties.build(), body.getBytes(UTF_8));
    }

    private List<String> stored() {
        return readAll(reader(topic)).stream().map(ConsumerRecord::value).toList();
    }
}
