package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TailTest {
    @Test
    void aSavedBodyIsShownWhenItArrivesByAMoveOrAsADeadLetter(@TempDir Path data) throws Exception {
        String dying = "d".repeat(3_000);
        String moving = "m".repeat(100_000);
        try (TestServer server = new TestServer(data)) {
            Channel channel = server.connect().createChannel();
            channel.queueDeclare("held", true, false, false, null);
            channel.queueDeclare(
                    "work",
                    true,
                    false,
                    false,
                    Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "held"));
            channel.confirmSelect();
            channel.basicPublish("", "work", null, dying.getBytes(UTF_8));
            channel.basicPublish("", "work", null, moving.getBytes(UTF_8));
            channel.waitForConfirmsOrDie();
            server.restart();
            String cursor = tail(server, "").get("cursor").asText();

            channel = server.connect().createChannel();
            channel.basicReject(channel.basicGet("work", false).getEnvelope().getDeliveryTag(), false);
            assertThat(channel.messageCount("held")).isOne();
            Commands.run("message", "move", "work", "--all", "--to", "held", "--url", server.httpUrl())
                    .succeeded();

            assertThat(tail(server, cursor).findValuesAsText("body"))
                    .containsExactly(dying, moving.substring(0, 4_096));
        }
    }

    private static JsonNode tail(TestServer server, String cursor) throws Exception {
        String url = server.httpUrl() + "/api/queues/%2F/held/tail?cursor=" + cursor;
        return new ObjectMapper()
                .readTree(HttpCalls.send("guest:guest", "GET", url, "").body());
    }
}
