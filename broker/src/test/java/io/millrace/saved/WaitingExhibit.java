package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import java.util.List;
import java.util.Map;

/** Whatever waits for a time or a turn: delays, retries, expiry, groups, repeats, a pause and a redrive. */
final class WaitingExhibit extends Exhibit {
    WaitingExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    @Override
    void leave() throws Exception {
        declare("timed", Map.of("x-retry-delay", HOUR));
        publish("timed", "retried");
        clients.amqp.basicReject(lease("timed"), true);
        publish("timed", "delayed", Map.of("x-deliver-after", HOUR));
        declare("held", Map.of("x-default-delay", HOUR));
        publish("held", "held");

        declare("expiring", Map.of());
        publish("expiring", "lasting");
        publish("expiring", "fleeting", new AMQP.BasicProperties.Builder().expiration(String.valueOf(HOUR)));

        declare("ordered", Map.of("x-ordered-groups", true, "x-dedup-window", HOUR));
        for (String text : List.of("a1", "a2", "a3", "b1")) {
            publish("ordered", text, Map.of("x-group-id", text.substring(0, 1)));
        }
        lease("ordered");
        clients.amqp.basicAck(lease("ordered"), false);

        declare("paused", Map.of());
        publish("paused", "kept");
        clients.call("PUT", route("paused", "error"), "{'id':'" + named("kept") + "','error':'too salty'}");
        clients.call("PUT", route("paused", "paused"), "");

        declare("second-chance", Map.of());
        declare("failing", Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", named("second-chance")));
        clients.call("PUT", route("second-chance", "redrive"), "{'every_millis':" + HOUR + "}");
        publish("failing", "again");
        clients.amqp.basicReject(lease("failing"), false);
    }

    @Override
    void check() throws Exception {
        for (String queue : List.of("timed", "held", "paused", "failing")) {
            assertThat(drain(queue)).as(queue).isEmpty();
        }
        assertThat(clients.amqp.messageCount(named("expiring"))).isEqualTo(2);
        publish("ordered", "b1");
        assertThat(drain("ordered")).containsExactly("a1", "a2", "a3");
        assertThat(clients.get(route("paused", "messages")).findValuesAsText("error"))
                .containsExactly("too salty");
        clients.call("DELETE", route("paused", "paused"), "");
        assertThat(drain("paused")).containsExactly("kept");
    }

    @Override
    void checkLater() throws Exception {
        assertThat(drain("timed")).containsExactly("retried", "delayed");
        assertThat(drain("held")).containsExactly("held");
        assertThat(drain("expiring")).containsExactly("lasting");
        await().untilAsserted(() -> assertThat(drain("failing")).containsExactly("again"));
    }
}
