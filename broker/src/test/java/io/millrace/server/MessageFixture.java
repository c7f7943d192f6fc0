package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.millrace.protocol.kafka.KafkaFixture;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A server, a channel that confirms, and short ways to the command line and the HTTP port. */
abstract class MessageFixture extends KafkaFixture {
    private final ObjectMapper mapper = new ObjectMapper();
    Channel channel;

    @BeforeEach
    void connect() throws Exception {
        channel = closedLater(server.connect()).createChannel();
        channel.confirmSelect();
    }

    String declare(Object... arguments) throws IOException {
        return declareAs(fresh("queue"), arguments);
    }

    String declareAs(String queue, Object... arguments) throws IOException {
        Map<String, Object> map = new HashMap<>();
        for (int i = 0; i < arguments.length; i += 2) {
            map.put((String) arguments[i], arguments[i + 1]);
        }
        return channel.queueDeclare(queue, true, false, false, map).getQueue();
    }

    String declareDyingInto(String dead) throws IOException {
        return declare("x-dead-letter-exchange", "", "x-dead-letter-routing-key", dead);
    }

    /** Each text is a body, and its own id. */
    void publish(String queue, String... texts) throws Exception {
        for (String text : texts) {
            channel.basicPublish(
                    "",
                    queue,
                    new AMQP.BasicProperties.Builder().messageId(text).build(),
                    text.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    void publish(String queue, Map<String, Object> headers, byte[] body) throws Exception {
        channel.basicPublish(
                "", queue, new AMQP.BasicProperties.Builder().headers(headers).build(), body);
        channel.waitForConfirmsOrDie();
    }

    long take(String queue) throws IOException {
        return channel.basicGet(queue, false).getEnvelope().getDeliveryTag();
    }

    /** Takes the next message and rejects it, as a worker that says why. */
    void fail(String queue, String error) throws Exception {
        long tag = take(queue);
        publish("amq.error", Map.of("x-error-for", tag), error.getBytes(UTF_8));
        channel.basicReject(tag, false);
        channel.messageCount(queue);
    }

    List<String> drain(String queue) throws IOException {
        return Bodies.drain(channel, queue);
    }

    Commands run(Object... arguments) {
        return Commands.run(Stream.concat(Stream.of(arguments), Stream.of("--url", server.httpUrl()))
                .toArray());
    }

    static String at(String queue, String part) {
        return "/api/queues/%2F/" + queue + "/" + part;
    }

    JsonNode get(String path) throws Exception {
        return call("GET", path, "");
    }

    /** It must succeed. Single quotes in the body stand for double ones. */
    JsonNode call(String method, String path, String body) throws Exception {
        HttpResponse<String> response = send("guest:guest", method, path, body);
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
        return json(response.body());
    }

    JsonNode json(String text) throws IOException {
        return mapper.readTree(text);
    }

    HttpResponse<String> send(String login, String method, String path, String body) throws Exception {
        return HttpCalls.send(login, method, server.httpUrl() + path, body.replace('\'', '"'));
    }

    static List<String> bodies(JsonNode page) {
        return page.get("messages").findValuesAsText("body");
    }
}
