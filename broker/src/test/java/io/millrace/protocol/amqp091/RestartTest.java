package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RestartTest extends ClientFixture {
    @Test
    void clientsAreToldOfAShutdown() throws Exception {
        Connection old = connection;
        restart();

        assertThat(closeReason(old)).startsWith("connection 320 CONNECTION_FORCED");
    }

    @Test
    void allButExclusiveQueuesSurviveWithTheirBindingsAndMessages() throws Exception {
        String exchange = newName();
        channel.exchangeDeclare(exchange, "topic", false);
        String queue =
                channel.queueDeclare(newName(), false, false, false, null).getQueue();
        channel.queueBind(queue, exchange, "a.#");
        String exclusive = channel.queueDeclare().getQueue();
        publish(queue, "acknowledged", "held", "transient");
        channel.basicAck(take(queue), false);
        take(queue);

        restart();

        channel.basicPublish(exchange, "a.b", null, "later".getBytes(UTF_8));
        assertThat(drain(queue)).containsExactly("held", "transient", "later");
        assertThat(refusal(other -> other.queueDeclarePassive(exclusive))).startsWith("404");
    }

    @Test
    void aRestartNeverExhaustsTheDeliveryLimit() throws Exception {
        String queue = queue(Map.of("x-queue-type", "quorum", "x-delivery-limit", 0));
        publish(queue, "innocent");
        take(queue);

        restart();

        GetResponse again = channel.basicGet(queue, true);
        assertThat(again.getEnvelope().isRedeliver()).isTrue();
        assertThat(again.getProps().getHeaders()).containsEntry("x-delivery-count", 1L);
    }

    @Test
    void largeBodiesComeBackFromSegmentsToEveryQueue() throws Exception {
        String exchange = exchange("fanout");
        List<String> queues = List.of(boundQueue(exchange, ""), boundQueue(exchange, ""));
        List<byte[]> bodies = new ArrayList<>();
        channel.confirmSelect();
        for (int size : List.of(100, 65_536, 65_537, 0, 300_000, 16 << 20, 7)) {
            byte[] body = new byte[size];
            new Random(size).nextBytes(body);
            bodies.add(body);
            channel.basicPublish(exchange, "", null, body);
        }
        channel.waitForConfirmsOrDie();

        restart();

        // Both on one connection, so that their frames share a socket.
        Channel second = connection.createChannel();
        for (Inbox inbox : List.of(Inbox.on(channel, queues.get(0)), Inbox.on(second, queues.get(1)))) {
            for (byte[] body : bodies) {
                assertThat(Arrays.mismatch(inbox.take().getBody(), body)).isEqualTo(-1);
            }
        }
    }

    private void restart() throws Exception {
        server.restart();
        connect();
    }
}
