package io.millrace.admin.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest extends ApiFixture {

    @Test
    void aLimitCutsALiveQueueUntilThePolicyIsDeleted() throws Exception {
        Channel channel = channel();
        channel.queueDeclare("cut", true, false, false, null);
        channel.queueDeclare("overflow", true, false, false, null);
        publish(channel, "", "cut", 5);

        http.put(
                "policies/%2F/cut",
                "{'pattern': '^cut$', 'definition': {'max-length': 2, 'dead-letter-exchange': '', 'dead-letter-routing-key': 'overflow'}}");
        awaitCount(channel, "overflow", 3);
        assertThat(channel.messageCount("cut")).isEqualTo(2);
        channel.queueDeclare("cut", true, false, false, null);

        http.delete("policies/%2F/cut");
        publish(channel, "", "cut", 5);
        assertThat(channel.messageCount("cut")).isEqualTo(7);
        assertThat(http.get("queues/%2F/cut").has("policy")).isFalse();
    }

    @Test
    void aTimeToLiveReachesMessagesThatWaitAlready() throws Exception {
        Channel channel = channel();
        channel.queueDeclare("stale", true, false, false, null);
        publish(channel, "", "stale", 3);
        http.put("policies/%2F/stale", "{'pattern': '^stale$', 'definition': {'message-ttl': 1}}");
        awaitCount(channel, "stale", 0);
    }

    @Test
    void oneOfOurOwnArgumentsActsThroughAPolicy() throws Exception {
        http.put("policies/%2F/later", "{'pattern': '^later$', 'definition': {'retry-delay': 3600000}}");
        Channel channel = channel();
        channel.queueDeclare("later", true, false, false, null);
        publish(channel, "", "later", 1);
        channel.basicReject(channel.basicGet("later", false).getEnvelope().getDeliveryTag(), true);

        assertThat(channel.basicGet("later", false)).isNull();
        assertThat(http.get("queues/%2F/later").path("messages_delayed").asInt())
                .isOne();
    }

    @Test
    void theHighestPriorityAppliesAndTheLowestLimitCountsAfterARestartToo() throws Exception {
        http.put("policies/%2F/low", "{'pattern': '^rank', 'definition': {'max-length': 1, 'message-ttl': 0}}");
        http.put("policies/%2F/high", "{'pattern': '^rank', 'priority': 1, 'definition': {'max-length': 4}}");
        http.put("operator-policies/%2F/cap", "{'pattern': '^rank.capped', 'definition': {'max-length': 3}}");
        http.put("queues/%2F/rank.plain", "{'durable': true, 'arguments': {'x-max-length': 9}}");
        http.put("queues/%2F/rank.capped", "{'durable': true}");
        http.put("queues/%2F/rank.own", "{'durable': true, 'arguments': {'x-max-length': 2}}");
        server.restart();

        Channel channel = channel();
        for (var limit :
                Map.of("rank.plain", 4L, "rank.capped", 3L, "rank.own", 2L).entrySet()) {
            publish(channel, "", limit.getKey(), 6);
            assertThat(channel.messageCount(limit.getKey())).as(limit.getKey()).isEqualTo(limit.getValue());
        }
        assertThat(http.get("queues/%2F/rank.capped?columns=policy,operator_policy,effective_policy_definition"))
                .isEqualTo(
                        Http.json(
                                "{'policy': 'high', 'operator_policy': 'cap', 'effective_policy_definition': {'max-length': 3}}"));
    }

    @Test
    void anExchangeGetsAnAlternate() throws Exception {
        Channel channel = channel();
        channel.exchangeDeclare("leaky", "direct");
        channel.queueDeclare("caught", true, false, false, null);
        channel.queueBind("caught", "amq.fanout", "");
        http.put(
                "policies/%2F/net",
                "{'pattern': '^leaky$', 'apply-to': 'exchanges', 'definition': {'alternate-exchange': 'amq.fanout'}}");
        publish(channel, "leaky", "nowhere", 1);
        assertThat(channel.messageCount("caught")).isOne();
    }

    @Test
    void aPolicyForQueuesLeavesStreamsAlone() {
        http.put("queues/%2F/log", "{'durable': true, 'arguments': {'x-queue-type': 'stream'}}");
        http.put(
                "policies/%2F/short",
                "{'pattern': '^log$', 'priority': 9, 'definition': {'max-length': 1, 'max-length-bytes': 1}}");
        http.put("policies/%2F/week", "{'pattern': '^log$', 'definition': {'max-age': '7D'}}");
        assertThat(http.get("queues/%2F/log").path("policy").asText()).isEqualTo("week");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            aged  | 'max-age': '1h'
            sized | 'max-length-bytes': 1
            """)
    void aPolicyFreesWhatAStreamHoldsAlready(String name, String key) throws Exception {
        Channel channel = channel();
        channel.queueDeclare(name, true, false, false, Map.of("x-queue-type", "stream"));
        for (int i = 0; i < 3; i++) {
            channel.basicPublish("", name, null, new byte[1 << 20]);
        }
        channel.waitForConfirmsOrDie();
        server.advanceClock(Duration.ofHours(2));
        assertThat(http.get("queues/%2F/" + name).path("messages").asInt()).isEqualTo(3);

        http.put("policies/%2F/" + name, "{'pattern': '^" + name + "$', 'definition': {" + key + "}}");

        await().pollDelay(Duration.ZERO)
                .until(() -> http.get("queues/%2F/" + name).path("messages").asInt() <= 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            policies          | {'pattern': '(', 'definition': {'max-length': 1}}                     | pattern
            policies          | {'definition': {'max-length': 1}}                                     | pattern is missing
            policies          | {'pattern': 'a', 'definition': {}}                                    | is empty
            policies          | {'pattern': 'a', 'definition': {'x-max-length': 1}}                   | have no 'x-'
            policies          | {'pattern': 'a', 'definition': {'max-lenght': 1}}                     | max-lenght
            policies          | {'pattern': 'a', 'definition': {'max-length': 'ten'}}                 | max-length
            policies          | {'pattern': 'a', 'definition': {'message-ttl': -1}}                   | message-ttl
            policies          | {'pattern': 'a', 'definition': {'overflow': 'spill'}}                 | overflow
            policies          | {'pattern': 'a', 'apply-to': 'topics', 'definition': {'expires': 1}}  | apply-to must be one of
            operator-policies | {'pattern': 'a', 'definition': {'overflow': 'drop-head'}}             | an operator policy can set only
            """)
    void aBadPolicyIsRefusedWithItsCause(String kind, String body, String cause) {
        assertThat(http.call("PUT", kind + "/%2F/bad", body).failed(400)).contains(cause);
        http.call("GET", kind + "/%2F/bad", "").failed(404);
    }

    private Channel channel() throws Exception {
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        return channel;
    }

    private void publish(Channel channel, String exchange, String key, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            channel.basicPublish(exchange, key, null, new byte[1]);
        }
        channel.waitForConfirmsOrDie();
    }

    private void awaitCount(Channel channel, String queue, long count) {
        await().pollDelay(Duration.ZERO).until(() -> channel.messageCount(queue) == count);
    }
}
