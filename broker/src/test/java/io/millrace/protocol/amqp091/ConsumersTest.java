package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumersTest extends ClientFixture {
    private static final String REPLY_TO = "amq.rabbitmq.reply-to";

    @Test
    void competingConsumersTakeTurns() throws Exception {
        String queue = queue();
        Inbox first = Inbox.on(channel, queue);
        Inbox second = Inbox.on(server.connect().createChannel(), queue);

        publish(queue, "1", "2", "3", "4");

        assertThat(first.takeBodies(2)).containsExactly("1", "3");
        assertThat(second.takeBodies(2)).containsExactly("2", "4");
    }

    @Test
    void aLowerPriorityGetsOnlyWhatTheHigherHasNoRoomFor() throws Exception {
        String queue = queue();
        channel.basicQos(2);
        Inbox low = Inbox.on(channel, queue);
        Inbox high = Inbox.on(channel, queue, false, Map.of("x-priority", 5));

        publish(queue, "1", "2", "3");

        assertThat(high.takeBodies(2)).containsExactly("1", "2");
        assertThat(low.takeBodies(1)).containsExactly("3");
    }

    @Test
    void aSingleActiveConsumerGetsEverythingUntilItLeaves() throws Exception {
        String queue = queue(Map.of("x-single-active-consumer", true));
        Channel leaving = connection.createChannel();
        Inbox active = Inbox.on(leaving, queue);
        Inbox standby = Inbox.on(channel, queue);
        publish(queue, "1", "2");
        assertThat(active.takeBodies(2)).containsExactly("1", "2");

        leaving.basicAck(1, false);
        leaving.close();
        publish(queue, "3");

        assertThat(standby.takeBodies(2)).containsExactly("2", "3");
    }

    @Test
    void anExclusiveConsumerKeepsOthersOut() throws Exception {
        String queue = queue();
        channel.basicConsume(queue, true, "", false, true, null, (tag, delivery) -> {}, tag -> {});

        assertThat(refusal(other -> Inbox.on(other, queue))).startsWith("403").endsWith("in exclusive use");
    }

    @Test
    void prefetchLimitsEachConsumerUntilItSettles() throws Exception {
        String queue = backlog();
        channel.basicQos(2);
        Inbox.on(channel, queue);
        Inbox.on(channel, queue);
        assertThat(waiting(queue)).isEqualTo(6);

        channel.basicAck(1, false);
        assertThat(waiting(queue)).isEqualTo(5);
    }

    @Test
    void aGlobalPrefetchIsSharedByTheChannelsConsumers() throws Exception {
        String queue = backlog();
        channel.basicQos(3, true);
        Inbox.on(channel, queue);
        Inbox.on(channel, queue);

        assertThat(waiting(queue)).isEqualTo(7);
    }

    @Test
    void aPlainQosReachesRunningConsumers() throws Exception {
        String queue = backlog();
        channel.basicQos(1);
        Inbox.on(channel, queue);

        channel.basicQos(4);

        assertThat(waiting(queue)).isEqualTo(6);
    }

    @Test
    void aQosRightBeforeAConsumeIsOnlyForTheNewConsumer() throws Exception {
        String first = queue();
        String second = backlog();
        channel.basicQos(1);
        Inbox.on(channel, first);

        channel.basicQos(4);
        Inbox.on(channel, second);
        publish(first, "1", "2", "3");

        assertThat(waiting(first)).isEqualTo(2);
        assertThat(waiting(second)).isEqualTo(6);
    }

    @Test
    void underRabbitMqsNameAPlainQosLeavesRunningConsumersAlone(@TempDir Path data) throws Exception {
        try (TestServer disguised = new TestServer(data, "amqp.product=RabbitMQ")) {
            channel = disguised.connect().createChannel();
            String queue = backlog();
            channel.basicQos(1);
            Inbox.on(channel, queue);

            channel.basicQos(4);

            assertThat(channel.getConnection().getServerProperties().get("product"))
                    .hasToString("RabbitMQ");
            assertThat(waiting(queue)).isEqualTo(9);
        }
    }

    @Test
    void aCancelledConsumerGetsNoMoreButMayStillAcknowledge() throws Exception {
        String queue = queue();
        Inbox inbox = Inbox.on(channel, queue);
        publish(queue, "before");
        inbox.cancel();
        publish(queue, "after");

        channel.basicAck(inbox.take().getEnvelope().getDeliveryTag(), false);
        channel.basicRecover();

        assertThat(drain(queue)).containsExactly("after");
    }

    @Test
    void aConsumerIsToldThatItsQueueWasDeleted() throws Exception {
        String queue = queue();
        Inbox inbox = Inbox.on(server.connect().createChannel(), queue);

        channel.queueDelete(queue);

        assertThat(inbox.cancelled()).succeedsWithin(PATIENCE).isEqualTo(inbox.tag());
    }

    @Test
    void aDeliveryHeldTooLongClosesItsChannelAndGoesBack() throws Exception {
        String queue = queue(Map.of("x-consumer-timeout", 50));
        publish(queue, "slow");

        assertThat(refusal(other -> Inbox.on(other, queue))).startsWith("406").contains("timed out", "50 ms");
        assertThat(drain(queue)).containsExactly("slow");
    }

    @Test
    void aConsumerMayHaveATimeoutOfItsOwn() throws Exception {
        String queue = backlog();

        assertThat(refusal(other -> Inbox.on(other, queue, false, Map.of("x-consumer-timeout", 30))))
                .contains("timed out", "30 ms");
    }

    @Test
    void aDirectReplyReachesTheChannelThatAsked() throws Exception {
        String requests = queue();
        Channel service = server.connect().createChannel();
        Inbox served = Inbox.on(service, requests);
        Inbox replies = Inbox.on(channel, REPLY_TO, true, Map.of());

        publish(requests, properties().replyTo(REPLY_TO), "ping");
        Delivery request = served.take();
        service.basicPublish("", request.getProperties().getReplyTo(), null, "pong".getBytes(UTF_8));

        assertThat(replies.takeBodies(1)).containsExactly("pong");
    }

    @Test
    void directRepliesNeedAConsumerThatDoesNotAcknowledge() throws Exception {
        assertThat(refusal(other -> Inbox.on(other, REPLY_TO))).endsWith("reply consumer cannot acknowledge");
        assertThat(refusal(other -> other.basicPublish(
                        "", "", properties().replyTo(REPLY_TO).build(), null)))
                .endsWith("fast reply consumer does not exist");
    }

    /** A queue in which ten messages wait. */
    private String backlog() throws IOException {
        String queue = queue();
        publish(queue, "0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
        return queue;
    }
}
