package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuesTest extends ClientFixture {
    @Test
    void getTakesMessagesInOrderAndSaysHowManyRemain() throws Exception {
        String queue = queue();
        publish(queue, "a", "b", "c");

        GetResponse first = channel.basicGet(queue, true);

        assertThat(first.getBody()).asString(UTF_8).isEqualTo("a");
        assertThat(first.getMessageCount()).isEqualTo(2);
        assertThat(drain(queue)).containsExactly("b", "c");
    }

    @Test
    void aReturnedMessageKeepsItsPlaceAndIsMarkedRedelivered() throws Exception {
        String queue = queue();
        publish(queue, "a", "b", "c");
        long a = take(queue);
        long b = take(queue);

        channel.basicReject(b, true);
        channel.basicNack(a, false, true);

        assertThat(channel.basicGet(queue, true).getEnvelope().isRedeliver()).isTrue();
        assertThat(drain(queue)).containsExactly("b", "c");
    }

    @Test
    void aSettlementMayCoverARun() throws Exception {
        String queue = queue();
        publish(queue, "acked", "acked", "dropped", "dropped", "held");
        for (int i = 0; i < 5; i++) {
            take(queue);
        }

        channel.basicAck(2, true);
        channel.basicNack(4, true, false);
        channel.basicRecover();

        assertThat(drain(queue)).containsExactly("held");
    }

    @Test
    void aClosedChannelReturnsWhatItHeld() throws Exception {
        String queue = queue();
        publish(queue, "a", "b");
        try (Channel other = connection.createChannel()) {
            other.basicGet(queue, false);
        }

        assertThat(drain(queue)).containsExactly("a", "b");
    }

    @Test
    void aSecondAcknowledgementIsRefused() throws Exception {
        String queue = queue();
        publish(queue, "a");
        channel.basicAck(take(queue), false);
        channel.basicAck(1, false);

        assertThat(closeReason(channel)).isEqualTo("406 PRECONDITION_FAILED - unknown delivery tag 1");
    }

    @Test
    void aPurgeSparesWhatIsUnacknowledged() throws Exception {
        String queue = queue();
        publish(queue, "held", "b", "c");
        take(queue);

        assertThat(channel.queuePurge(queue).getMessageCount()).isEqualTo(2);
        channel.basicRecover();
        assertThat(drain(queue)).containsExactly("held");
    }

    @Test
    void aConditionalDeletionSparesAQueueThatIsNeeded() throws Exception {
        String queue = queue();
        publish(queue, "a");
        assertThat(waiting(queue)).isOne();
        assertThat(refusal(other -> other.queueDelete(queue, false, true))).endsWith("not empty");

        Inbox.on(channel, queue);
        assertThat(refusal(other -> other.queueDelete(queue, true, false))).endsWith("in use");
    }

    @Test
    void anExclusiveQueueBelongsToItsConnectionAndEndsWithIt() throws Exception {
        Connection owner = server.connect();
        String queue = owner.createChannel().queueDeclare().getQueue();

        assertThat(queue).startsWith("amq.gen-");
        assertThat(refusal(other -> other.basicGet(queue, true))).startsWith("405 RESOURCE_LOCKED");
        owner.close();
        assertThat(refusal(other -> other.queueDeclarePassive(queue))).startsWith("404 NOT_FOUND");
    }

    @Test
    void anAutoDeleteQueueEndsWithItsLastConsumer() throws Exception {
        String queue = channel.queueDeclare(newName(), true, false, true, null).getQueue();
        Inbox first = Inbox.on(channel, queue);
        Inbox second = Inbox.on(channel, queue);

        first.cancel();
        assertThat(channel.consumerCount(queue)).isOne();
        second.cancel();
        assertThat(refusal(other -> other.queueDeclarePassive(queue))).startsWith("404");
    }

    @Test
    void anUnusedQueueExpires() throws Exception {
        String queue = queue(Map.of("x-expires", 50));
        CompletableFuture<String> returned = new CompletableFuture<>();
        channel.addReturnListener(message -> returned.complete(message.getRoutingKey()));

        // A publish, unlike a declaration, does not count as use.
        eventually(() -> {
            channel.basicPublish("", queue, true, null, new byte[0]);
            return returned.isDone();
        });

        assertThat(refusal(other -> other.queueDeclarePassive(queue))).startsWith("404");
    }

    @Test
    void aRepeatedDeclarationMustAgree() throws Exception {
        String queue = queue(Map.of("x-message-ttl", 60_000));
        publish(queue, "a");

        AMQP.Queue.DeclareOk again = channel.queueDeclare(queue, true, false, false, Map.of("x-message-ttl", 60_000L));

        assertThat(again.getMessageCount()).isOne();
        assertThat(refusal(other -> other.queueDeclare(queue, true, false, false, Map.of("x-message-ttl", 6))))
                .isEqualTo("406 PRECONDITION_FAILED - inequivalent arg 'x-message-ttl' for queue '" + queue
                        + "' in vhost '/': received '6' but current is '60000'");
    }

    @ParameterizedTest
    @CsvSource({
        "x-message-ttl, -1",
        "x-message-ttl, 315360000001",
        "x-message-ttl, soon",
        "x-expires, 0",
        "x-max-priority, 256",
        "x-overflow, spill",
        "x-queue-type, heap",
        "x-dead-letter-routing-key, without-an-exchange",
        "x-max-age, 1D",
        "x-retry-multiplier, 2"
    })
    void aBadOrUnsupportedArgumentIsRefusedByName(String name, String text) throws Exception {
        Map<String, Object> arguments = Map.of(name, text.matches("-?\\d+") ? (Object) Long.valueOf(text) : text);

        assertThat(refusal(other -> other.queueDeclare(newName(), true, false, false, arguments)))
                .startsWith("406 PRECONDITION_FAILED - invalid arg '" + name + "'");
    }

    @Test
    void reservedNamesAreRefused() throws Exception {
        assertThat(refusal(other -> other.queueDeclare("amq.mine", true, false, false, null)))
                .startsWith("403");
        assertThat(refusal(other -> other.exchangeDeclare("amq.mine", "direct")))
                .startsWith("403");
        assertThat(refusal(other -> other.exchangeDelete("amq.direct"))).startsWith("403");
    }

    @Test
    void higherPrioritiesGoFirstUpToTheQueuesMaximum() throws Exception {
        String queue = queue(Map.of("x-max-priority", 5));
        for (int priority : List.of(1, 5, 0, 200, 3)) {
            publish(queue, properties().priority(priority), "p" + priority);
        }

        assertThat(drain(queue)).containsExactly("p5", "p200", "p3", "p1", "p0");
    }

    @Test
    void aQuorumQueueLeavesEveryThirdDeliveryToLowPriorities() throws Exception {
        String queue = queue(Map.of("x-queue-type", "quorum"));
        publish(queue, "low", "low");
        for (int i = 0; i < 4; i++) {
            publish(queue, properties().priority(5), "high");
        }

        assertThat(drain(queue)).containsExactly("high", "high", "low", "high", "high", "low");
    }

    @Test
    void aFullQueueDropsItsOldestMessages() throws Exception {
        String byCount = queue(Map.of("x-max-length", 2));
        String byBytes = queue(Map.of("x-max-length-bytes", 5));
        publish(byCount, "a", "b", "c");
        publish(byBytes, "aa", "bb", "ccc");

        assertThat(drain(byCount)).containsExactly("b", "c");
        assertThat(drain(byBytes)).containsExactly("bb", "ccc");
    }

    @Test
    void anExpiredMessageIsFreedWhereverItStands() throws Exception {
        String queue = queue();
        publish(queue, properties().expiration("315360000000"), "ten years");
        publish(queue, properties().expiration("20"), "brief");
        publish(queue, "for ever");

        eventually(() -> waiting(queue) == 2);

        assertThat(drain(queue)).containsExactly("ten years", "for ever");
    }

    @Test
    void aTtlOfZeroReachesOnlyAConsumerThatIsWaiting() throws Exception {
        String queue = queue(Map.of("x-message-ttl", 0));
        publish(queue, "missed");
        assertThat(waiting(queue)).isZero();

        Inbox inbox = Inbox.on(channel, queue);
        publish(queue, "caught");
        assertThat(inbox.takeBodies(1)).containsExactly("caught");
    }
}
