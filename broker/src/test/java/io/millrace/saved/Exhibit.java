package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Some stored features: how to use them, and what a later server must then show. The checks run against folders that
 * earlier releases wrote, so a new feature gets a new exhibit, and these stay as they are.
 */
abstract class Exhibit {
    /** Each exhibit is in a folder twice: before its last checkpoint, and after. */
    enum Layer {
        TABLE,
        JOURNAL
    }

    static final int HOUR = 3_600_000;

    final Clients clients;
    private final Layer layer;

    Exhibit(Clients clients, Layer layer) {
        this.clients = clients;
        this.layer = layer;
    }

    static Stream<Exhibit> all(Clients clients, Layer layer) {
        return Stream.of(
                new RoutingExhibit(clients, layer),
                new WaitingExhibit(clients, layer),
                new StreamExhibit(clients, layer),
                new GroupExhibit(clients, layer),
                new AwsExhibit(clients, layer),
                new FormatExhibit(clients, layer),
                new AdministrationExhibit(clients, layer));
    }

    abstract void leave() throws Exception;

    abstract void check() throws Exception;

    /** After all the checks, and two hours later by the server's clock. */
    void checkLater() throws Exception {}

    String named(String name) {
        return layer + "-" + name;
    }

    void declare(String queue, Map<String, Object> arguments) throws IOException {
        clients.amqp.queueDeclare(named(queue), true, false, false, arguments);
    }

    void publish(String queue, String text) throws Exception {
        publish(queue, text, new AMQP.BasicProperties.Builder());
    }

    void publish(String queue, String text, Map<String, Object> headers) throws Exception {
        publish(queue, text, new AMQP.BasicProperties.Builder().headers(headers));
    }

    void publish(String queue, String text, AMQP.BasicProperties.Builder properties) throws Exception {
        clients.amqp.basicPublish(
                "", named(queue), properties.messageId(named(text)).build(), text.getBytes(UTF_8));
        clients.amqp.waitForConfirmsOrDie();
    }

    long lease(String queue) throws IOException {
        return clients.amqp.basicGet(named(queue), false).getEnvelope().getDeliveryTag();
    }

    List<String> drain(String queue) throws IOException {
        List<String> texts = new ArrayList<>();
        for (GetResponse got; (got = clients.amqp.basicGet(named(queue), true)) != null; ) {
            texts.add(new String(got.getBody(), UTF_8));
        }
        return texts;
    }

    String route(String queue, String part) {
        return "/api/queues/%2F/" + named(queue) + "/" + part;
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + " in the " + layer;
    }
}
