package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.millrace.server.Commands;
import java.util.List;
import java.util.Map;

/** Exchanges, priorities, leases, a shared body, dead letters and the activity log. */
final class RoutingExhibit extends Exhibit {
    RoutingExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    @Override
    void leave() throws Exception {
        Channel amqp = clients.amqp;
        amqp.exchangeDeclare(named("shop"), "topic", true);
        declare("large", Map.of("x-queue-type", "quorum"));
        declare("all", Map.of());
        amqp.queueBind(named("large"), named("shop"), "order.*", Map.of("x-selector", "amount > 100"));
        amqp.queueBind(named("all"), named("shop"), "#");
        order(500, "x".repeat(300_000));

        declare("levels", Map.of("x-max-priority", 5));
        publish("levels", "low");
        publish("levels", "high", new AMQP.BasicProperties.Builder().priority(4));

        declare("dead", Map.of());
        declare("work", Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", named("dead")));
        for (String text : List.of("done", "poison", "leased", "waiting")) {
            publish("work", text);
        }
        amqp.basicAck(lease("work"), false);
        long poison = lease("work");
        amqp.basicPublish(
                "",
                "amq.error",
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("x-error-for", poison))
                        .build(),
                "no such article".getBytes(UTF_8));
        amqp.basicReject(poison, false);
        lease("work");
        amqp.basicConsume(named("work"), false, Map.of("x-selector", "amount > 0"), (tag, got) -> {}, tag -> {});
        amqp.queueDeclare(named("exclusive"), false, true, true, Map.of());
    }

    @Override
    void check() throws Exception {
        order(5, "small");
        assertThat(drain("large")).containsExactly("x".repeat(300_000));
        assertThat(drain("all")).containsExactly("x".repeat(300_000), "small");
        assertThat(drain("levels")).containsExactly("high", "low");
        assertThat(drain("work")).containsExactly("leased", "waiting");
        assertThat(clients.get(route("dead", "causes")).findValuesAsText("error"))
                .containsExactly("no such article");
        assertThat(clients.amqp
                        .basicGet(named("dead"), true)
                        .getProps()
                        .getHeaders()
                        .get("x-first-death-reason"))
                .hasToString("rejected");
        assertThat(Commands.run("trace", named("poison"), "--url", clients.server.httpUrl())
                        .succeeded())
                .containsSubsequence("published", "delivered", "rejected", "dead-lettered");
        assertThat(clients.get("/api/queues").findValuesAsText("name")).doesNotContain(named("exclusive"));
    }

    private void order(int amount, String body) throws Exception {
        var properties = new AMQP.BasicProperties.Builder().headers(Map.of("amount", amount));
        clients.amqp.basicPublish(named("shop"), "order.placed", properties.build(), body.getBytes(UTF_8));
        clients.amqp.waitForConfirmsOrDie();
    }
}
