package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Return;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTest extends ClientFixture {
    @Test
    void aDirectExchangeRoutesByTheWholeKeyUntilItIsUnbound() throws Exception {
        String exchange = exchange("direct");
        String queue = boundQueue(exchange, "red");
        send(exchange, "red");
        send(exchange, "red.wine");
        channel.queueUnbind(queue, exchange, "red");
        send(exchange, "red");

        assertThat(drain(queue)).containsExactly("red");
    }

    @Test
    void aFanoutExchangeGivesEachQueueOneCopy() throws Exception {
        String exchange = exchange("fanout");
        String once = boundQueue(exchange, "a");
        String twice = boundQueue(exchange, "b");
        channel.queueBind(twice, exchange, "c");
        send(exchange, "any");

        assertThat(drain(once)).containsExactly("any");
        assertThat(drain(twice)).containsExactly("any");
    }

    @ParameterizedTest
    @CsvSource({
        "a.*, a.b, 1",
        "a.*, a, 0",
        "a.*, a.b.c, 0",
        "a.#, a, 1",
        "#.c, a.b.c, 1",
        "a.#.c, a.c, 1",
        "#.#.b.#, b.b.b, 1",
        "#, '', 1",
        "*, '', 0",
        "a.*.c, a..c, 1",
        "a.b, a.*, 0"
    })
    void aTopicExchangeMatchesWords(String pattern, String key, long copies) throws Exception {
        String exchange = exchange("topic");
        String queue = boundQueue(exchange, pattern);
        send(exchange, key);

        assertThat(waiting(queue)).isEqualTo(copies);
    }

    @Test
    void aHeadersExchangeMatchesAllOrAnyOfItsConditions() throws Exception {
        String exchange = exchange("headers");
        String all = queue();
        String any = queue();
        channel.queueBind(all, exchange, "", Map.of("colour", "red", "size", 3));
        channel.queueBind(any, exchange, "", Map.of("x-match", "any", "colour", "red", "size", 3));

        send(exchange, "both", Map.of("colour", "red", "size", 3L));
        send(exchange, "one", Map.of("colour", "red", "size", 4));
        send(exchange, "none", Map.of("colour", "blue"));

        assertThat(drain(all)).containsExactly("both");
        assertThat(drain(any)).containsExactly("both", "one");
    }

    @Test
    void exchangesBoundInACircleDeliverOnce() throws Exception {
        String first = exchange("fanout");
        String second = exchange("fanout");
        channel.exchangeBind(second, first, "");
        channel.exchangeBind(first, second, "");
        String queue = boundQueue(second, "");
        send(first, "round");

        assertThat(drain(queue)).containsExactly("round");
    }

    @Test
    void anAlternateExchangeGetsWhatNoBindingMatched() throws Exception {
        String alternate = exchange("fanout");
        String exchange = newName();
        channel.exchangeDeclare(exchange, "direct", true, false, Map.of("alternate-exchange", alternate));
        String matched = boundQueue(exchange, "known");
        String rest = boundQueue(alternate, "");
        send(exchange, "known");
        send(exchange, "unknown");

        assertThat(drain(matched)).containsExactly("known");
        assertThat(drain(rest)).containsExactly("unknown");
    }

    @Test
    void ccAndBccAddKeysAndOnlyCcIsShown() throws Exception {
        String copy = queue();
        String blind = queue();
        send("", "nobody", Map.of("CC", List.of(copy), "BCC", List.of(blind)));

        assertThat(waiting(copy)).isOne();
        assertThat(channel.basicGet(blind, true).getProps().getHeaders()).containsOnlyKeys("CC");
    }

    @Test
    void aMandatoryMessageWithoutAQueueComesBackBeforeItsConfirm() throws Exception {
        CompletableFuture<Return> returned = new CompletableFuture<>();
        channel.addReturnListener(returned::complete);
        channel.confirmSelect();

        channel.basicPublish("amq.direct", "nobody", true, null, "lost".getBytes(UTF_8));
        channel.waitForConfirmsOrDie();

        assertThat(returned).isDone();
        assertThat(returned.get().getReplyCode()).isEqualTo(312);
        assertThat(returned.get().getBody()).asString(UTF_8).isEqualTo("lost");
    }

    @Test
    void aMissingOrInternalExchangeTakesNoPublish() throws Exception {
        String internal = newName();
        channel.exchangeDeclare(internal, "fanout", true, false, true, null);

        assertThat(refusal(other -> other.basicPublish("missing", "", null, null)))
                .isEqualTo("404 NOT_FOUND - no exchange 'missing' in vhost '/'");
        assertThat(refusal(other -> other.basicPublish(internal, "", null, null)))
                .startsWith("403");
    }

    @Test
    void anAutoDeleteExchangeEndsWithItsLastBinding() throws Exception {
        String exchange = newName();
        channel.exchangeDeclare(exchange, "direct", true, true, null);
        channel.queueDelete(boundQueue(exchange, "key"));

        assertThat(refusal(other -> other.exchangeDeclarePassive(exchange))).startsWith("404");
    }

    private void send(String exchange, String key) throws IOException {
        send(exchange, key, null);
    }

    /** The body is the key. */
    private void send(String exchange, String key, Map<String, Object> headers) throws IOException {
        channel.basicPublish(exchange, key, properties().headers(headers).build(), key.getBytes(UTF_8));
    }
}
