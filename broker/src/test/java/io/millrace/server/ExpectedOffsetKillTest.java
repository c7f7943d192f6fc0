package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.OffsetOutOfRangeException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpectedOffsetKillTest {
    private static final String STREAM = "account";

    @Test
    void appendsThatWonStayAndThoseThatLostStayOutThroughAKill(@TempDir Path data) throws Exception {
        for (long end = 0; end <= 2; end += 2) {
            try (ServerProcess server = ServerProcess.serve(data)) {
                Connection connection = TestServer.factory(server.awaitReady()).newConnection();
                appendTwiceAgainstRivals(connection, server.kafkaAddress(), end);
                server.kill();
                connection.abort();
            }
        }
    }

    private static void appendTwiceAgainstRivals(Connection connection, String kafka, long end) throws Exception {
        assertThat(connection
                        .createChannel()
                        .queueDeclare(STREAM, true, false, false, Map.of("x-queue-type", "stream"))
                        .getMessageCount())
                .isEqualTo(end);
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka), new StringSerializer(), new StringSerializer())) {
            publish(connection, end);
            assertThatThrownBy(() -> produce(producer, end)).hasCauseInstanceOf(OffsetOutOfRangeException.class);
            produce(producer, end + 1);
            assertThatThrownBy(() -> publish(connection, end + 1)).hasMessageContaining("was expected");
        }
    }

    private static void publish(Connection connection, long expected) throws Exception {
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        var properties = new AMQP.BasicProperties.Builder().headers(Map.of("x-expected-offset", expected));
        channel.basicPublish("", STREAM, properties.build(), new byte[0]);
        channel.waitForConfirmsOrDie();
    }

    private static void produce(KafkaProducer<String, String> producer, long expected) throws Exception {
        ProducerRecord<String, String> record = new ProducerRecord<>(STREAM, "event");
        record.headers().add("x-expected-offset", Long.toString(expected).getBytes(UTF_8));
        producer.send(record).get();
    }
}
