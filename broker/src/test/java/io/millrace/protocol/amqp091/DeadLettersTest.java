package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadLettersTest extends ClientFixture {
    private String dead;

    @BeforeEach
    void declareDeadLetterQueue() throws IOException {
        dead = queue();
    }

    @Test
    void aRejectedMessageCarriesItsHistoryAndLosesItsTtl() throws Exception {
        String queue = queueInto(dead, Map.of());
        publish(queue, properties().expiration("600000").headers(Map.of("own", 1)), "bad");

        channel.basicReject(take(queue), false);

        AMQP.BasicProperties received = channel.basicGet(dead, true).getProps();
        assertThat(received.getExpiration()).isNull();
        assertThat(texts(received.getHeaders()))
                .containsEntry("own", "1")
                .containsEntry("x-first-death-queue", queue)
                .containsEntry("x-last-death-reason", "rejected");
        assertThat(deaths(received)).hasSize(1);
        assertThat(deaths(received).get(0))
                .containsKey("time")
                .containsAllEntriesOf(Map.of(
                        "queue", queue,
                        "reason", "rejected",
                        "count", "1",
                        "exchange", "",
                        "routing-keys", "[" + queue + "]",
                        "original-expiration", "600000"));
    }

    @Test
    void aMessageThatExpiresBehindAnotherIsSentOn() throws Exception {
        String queue = queueInto(dead, Map.of());
        Inbox inbox = Inbox.on(channel, dead);
        publish(queue, "stays");
        publish(queue, properties().expiration("10"), "expires");

        assertThat(deaths(inbox.take().getProperties()).get(0)).containsEntry("reason", "expired");
        assertThat(drain(queue)).containsExactly("stays");
    }

    @Test
    void dropHeadSendsOnTheOldestMessage() throws Exception {
        String queue = queueInto(dead, Map.of("x-max-length", 1));
        publish(queue, "old", "new");

        GetResponse dropped = channel.basicGet(dead, true);
        assertThat(dropped.getBody()).asString(UTF_8).isEqualTo("old");
        assertThat(deaths(dropped.getProps()).get(0)).containsEntry("reason", "maxlen");
    }

    @Test
    void rejectPublishDlxNacksTheNewestMessageAndSendsItOn() throws Exception {
        String queue = queueInto(dead, Map.of("x-max-length", 1, "x-overflow", "reject-publish-dlx"));
        channel.confirmSelect();
        publish(queue, "old", "new");

        assertThat(channel.waitForConfirms()).isFalse();
        assertThat(drain(dead)).containsExactly("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void aMessageReturnedTooOftenIsSentOn(String type) throws Exception {
        String queue = queueInto(dead, Map.of("x-queue-type", type, "x-delivery-limit", 2));
        publish(queue, "poison");
        channel.basicReject(take(queue), true);
        channel.basicReject(take(queue), true);

        GetResponse last = channel.basicGet(queue, false);
        channel.basicReject(last.getEnvelope().getDeliveryTag(), true);

        assertThat(last.getProps().getHeaders()).containsEntry("x-delivery-count", 2L);
        assertThat(waiting(queue)).isZero();
        assertThat(deaths(channel.basicGet(dead, true).getProps()).get(0)).containsEntry("reason", "delivery_limit");
    }

    @Test
    void aRetryLoopThroughAConsumerCountsItsRounds() throws Exception {
        String work = newName();
        String pause = queueInto(work, Map.of("x-message-ttl", 1));
        declareInto(work, pause, Map.of());
        Inbox inbox = Inbox.on(channel, work);
        publish(work, "again");

        for (int round = 0; round < 3; round++) {
            channel.basicReject(inbox.take().getEnvelope().getDeliveryTag(), false);
        }

        assertThat(deaths(inbox.take().getProperties()))
                .extracting(death -> death.get("reason") + " " + death.get("count"))
                .containsExactly("expired 3", "rejected 3");
    }

    @Test
    void aLoopWithoutAConsumerEnds() throws Exception {
        String exchange = exchange("fanout");
        channel.queueBind(dead, exchange, "");
        String queue = queue(Map.of("x-max-length", 0, "x-dead-letter-exchange", exchange));
        channel.queueBind(queue, exchange, "");

        publish(queue, "once");

        assertThat(drain(dead)).containsExactly("once");
    }

    @Test
    void onlyAtLeastOnceKeepsADeadLetterUntilItIsTaken() throws Exception {
        String full = queue(Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        String careless = queueInto(full, Map.of());
        String careful = queueInto(full, Map.of("x-dead-letter-strategy", "at-least-once"));
        publish(full, "in the way");
        publish(careless, "lost");
        publish(careful, "kept");
        channel.basicReject(take(careless), false);
        channel.basicReject(take(careful), false);

        assertThat(Inbox.on(channel, full).takeBodies(2)).containsExactly("in the way", "kept");
    }

    private String queueInto(String target, Map<String, Object> more) throws IOException {
        return declareInto(newName(), target, more);
    }

    private String declareInto(String name, String target, Map<String, Object> more) throws IOException {
        Map<String, Object> arguments = new HashMap<>(more);
        arguments.put("x-dead-letter-exchange", "");
        arguments.put("x-dead-letter-routing-key", target);
        return channel.queueDeclare(name, true, false, false, arguments).getQueue();
    }

    private static List<Map<String, String>> deaths(AMQP.BasicProperties properties) {
        List<?> deaths = (List<?>) properties.getHeaders().get("x-death");
        return deaths.stream().map(death -> texts((Map<?, ?>) death)).toList();
    }

    private static Map<String, String> texts(Map<?, ?> table) {
        Map<String, String> texts = new HashMap<>();
        table.forEach((name, value) -> texts.put(name.toString(), value.toString()));
        return texts;
    }
}
