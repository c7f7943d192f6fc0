package io.millrace.access;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.amqp.Management;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.qpid.protonj2.client.DeliveryState;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Tracker;

/** The rows of AMQP 0-9-1 and 1.0. */
final class AmqpOperations {
    private static final Operation.Protocol OLD = new Operation.Protocol("AMQP 0-9-1", "ACCESS_REFUSED");
    private static final Operation.Protocol NEW =
            new Operation.Protocol("AMQP 1.0", "unauthorized-access|refused for user|REJECTED");

    private interface OnChannel {
        void make(Channel channel, Stage at) throws Exception;
    }

    private AmqpOperations() {}

    static List<Operation> ofAmqp091() {
        return List.of(
                row("declare a queue", "configure new", (c, at) -> declare(c, at, Map.of())),
                row(
                        "declare a queue with dead letters",
                        "configure new, read new, write exchange",
                        (c, at) -> declare(c, at, Map.of("x-dead-letter-exchange", at.name("exchange")))),
                row(
                        "declare a queue over a stream",
                        "configure new, read stream",
                        (c, at) -> declare(c, at, Map.of("x-source-stream", at.name("stream")))),
                row("delete a queue", "configure queue", (c, at) -> c.queueDelete(at.name("queue"))),
                row("purge", "read queue", (c, at) -> c.queuePurge(at.name("queue"))),
                row("declare an exchange", "configure new", (c, at) -> c.exchangeDeclare(at.name("new"), "direct")),
                row(
                        "declare an exchange with an alternate",
                        "configure new, read new, write exchange",
                        (c, at) -> c.exchangeDeclare(
                                at.name("new"),
                                "direct",
                                true,
                                false,
                                Map.of("alternate-exchange", at.name("exchange")))),
                row("delete an exchange", "configure exchange", (c, at) -> c.exchangeDelete(at.name("exchange"))),
                row(
                        "bind",
                        "write queue, read exchange",
                        (c, at) -> c.queueBind(at.name("queue"), at.name("exchange"), "#")),
                row(
                        "unbind",
                        "write queue, read exchange",
                        (c, at) -> c.queueUnbind(at.name("queue"), at.name("exchange"), "key")),
                row("publish", "write exchange", (c, at) -> publish(c, at.name("exchange"), "key")),
                row("publish to a queue", "write default", (c, at) -> publish(c, "", at.name("queue"))),
                row("publish in a transaction", "write exchange", (c, at) -> {
                    c.txSelect();
                    c.basicPublish(at.name("exchange"), "key", null, new byte[1]);
                    c.txCommit();
                }),
                row("get", "read queue", (c, at) -> requireNonNull(c.basicGet(at.name("queue"), true))),
                row("consume", "read queue", (c, at) -> c.basicConsume(at.name("queue"), true, new DefaultConsumer(c))),
                row("consume a stream", "read stream", (c, at) -> {
                    c.basicQos(1);
                    c.basicConsume(at.name("stream"), false, new DefaultConsumer(c));
                }));
    }

    static List<Operation> ofAmqp10() {
        return List.of(
                manage(
                        "declare a queue",
                        "configure new",
                        (m, at) -> m.queue(at.name("new")).declare()),
                manage("delete a queue", "configure queue", (m, at) -> m.queueDelete(at.name("queue"))),
                manage("purge", "read queue", (m, at) -> m.queuePurge(at.name("queue"))),
                manage("delete an exchange", "configure exchange", (m, at) -> m.exchangeDelete(at.name("exchange"))),
                manage(
                        "bind",
                        "write queue, read exchange",
                        (m, at) -> m.binding()
                                .sourceExchange(at.name("exchange"))
                                .destinationQueue(at.name("queue"))
                                .key("#")
                                .bind()),
                NEW.row("send to a queue", "write default", at -> send(at, "/queues/$queue")),
                NEW.row("send to an exchange", "write exchange", at -> send(at, "/exchanges/$exchange/key")),
                NEW.row("send with no target", "write exchange", at -> {
                    try (var connection = at.site().amqp10(at.login())) {
                        requireAccepted(connection
                                .openAnonymousSender()
                                .send(Message.create("x").to(at.expand("/exchanges/$exchange/key"))));
                    }
                }),
                NEW.row("receive", "read queue", at -> receive(at, "/queues/$queue")),
                NEW.row("receive from a stream", "read stream", at -> receive(at, "/queues/$stream")));
    }

    private static Operation row(String name, String needs, OnChannel work) {
        return OLD.row(name, needs, at -> {
            try (Connection connection = at.site().amqp091(at.login())) {
                work.make(connection.createChannel(), at);
            }
        });
    }

    private static Operation manage(String name, String needs, BiConsumer<Management, Stage> work) {
        return NEW.row(name, needs, at -> {
            try (var connection = at.site().rabbit(at.login())) {
                work.accept(connection.management(), at);
            }
        });
    }

    private static void declare(Channel channel, Stage at, Map<String, Object> arguments) throws Exception {
        channel.queueDeclare(at.name("new"), true, false, false, arguments);
    }

    private static void publish(Channel channel, String exchange, String key) throws Exception {
        channel.confirmSelect();
        channel.basicPublish(exchange, key, null, new byte[1]);
        channel.waitForConfirmsOrDie();
    }

    private static void send(Stage at, String address) throws Exception {
        try (var connection = at.site().amqp10(at.login())) {
            requireAccepted(
                    connection.openSender(at.expand(address)).openFuture().get().send(Message.create("x")));
        }
    }

    private static void requireAccepted(Tracker sent) throws Exception {
        assertThat(sent.awaitSettlement(20, SECONDS).remoteState().getType()).isEqualTo(DeliveryState.Type.ACCEPTED);
    }

    private static void receive(Stage at, String address) throws Exception {
        try (var connection = at.site().amqp10(at.login())) {
            connection.openReceiver(at.expand(address)).openFuture().get();
        }
    }
}
