package io.millrace.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Orders that pass from worker to worker under one correlation id. Some things are wrong on purpose: one order is poison, some
 * payments fail, the mailer cannot keep up, and nobody reads the invoices.
 */
final class Shop {
    static final List<String> CUSTOMERS = List.of("ada", "brian", "chen", "dara", "emeka", "farah", "gus", "hana");

    private static final List<String> ITEMS = List.of("teapot", "kettle", "strainer", "caddy", "cosy", "mug");
    private static final String EVENTS = "shop";
    private static final String NOTICES = "notifications";
    private static final int POISON_ORDER = 17;
    private static final int FIRST_ORDERS = 20;
    private static final int OLD_EMAILS = 1_200;
    private static final double ORDERS_PER_SECOND = 8;

    /** What a worker does with a message. It returns what went wrong, if anything. */
    private interface Job {
        @Nullable
        Failure run(Channel channel, Delivery message) throws IOException;
    }

    private record Failure(String error, boolean mayPass) {}

    private final ConnectionFactory factory = new ConnectionFactory();
    private final List<Connection> connections = new ArrayList<>();
    private final Crew crew;

    Shop(InetSocketAddress amqp, Crew crew) {
        this.crew = crew;
        factory.setHost(amqp.getHostString());
        factory.setPort(amqp.getPort());
        factory.setAutomaticRecoveryEnabled(false);
    }

    void open() throws IOException, TimeoutException {
        Channel checkout = connect("checkout").createChannel();
        declare(checkout);
        hire("order-service", "orders", 4, 60, Shop::takeOrder);
        hire("payment-service", "payments", 4, 300, Shop::charge);
        hire("warehouse", "shipping", 6, 150, Shop::ship);
        hire("mailer", "emails", 1, 130, (channel, message) -> null);
        hire("push-gateway", "push", 1, 15, (channel, message) -> null);
        crew.start("checkout", () -> sell(checkout));
    }

    void close() {
        connections.forEach(connection -> connection.abort(2_000));
    }

    private static void declare(Channel channel) throws IOException {
        channel.exchangeDeclare(EVENTS, "topic", true);
        channel.exchangeDeclare(NOTICES, "fanout", true);
        declareWithRetries(channel, "orders", "order.placed", 100);
        declareWithRetries(channel, "payments", "payment.requested", 5_000);
        declare(channel, "shipping", EVENTS, "payment.taken", Map.of());
        declare(channel, "invoices", EVENTS, "payment.taken", Map.of());
        declare(channel, "reminders", EVENTS, "review.*", Map.of("x-message-ttl", 60_000));
        declare(channel, "emails", NOTICES, "", Map.of());
        declare(channel, "push", NOTICES, "", Map.of());
    }

    private static void declareWithRetries(Channel channel, String queue, String key, int delayMillis)
            throws IOException {
        channel.queueDeclare(queue + ".dead", true, false, false, Map.of());
        declare(
                channel,
                queue,
                EVENTS,
                key,
                Map.of(
                        "x-delivery-limit",
                        2,
                        "x-retry-delay",
                        delayMillis,
                        "x-dead-letter-exchange",
                        "",
                        "x-dead-letter-routing-key",
                        queue + ".dead"));
    }

    private static void declare(Channel channel, String queue, String exchange, String key, Map<String, Object> own)
            throws IOException {
        Map<String, Object> arguments = new HashMap<>(own);
        arguments.put("x-max-length", 50_000); // A demo may be forgotten.
        channel.queueDeclare(queue, true, false, false, arguments);
        channel.queueBind(queue, exchange, key);
    }

    private static void sell(Channel channel) throws IOException, InterruptedException {
        for (int number = 1; ; number++) {
            String customer = Crew.anyOf(CUSTOMERS);
            int quantity = number == POISON_ORDER ? -1 : 1 + number % 3;
            String order = String.format(
                    Locale.ROOT,
                    "{\"order\":%d,\"customer\":\"%s\",\"item\":\"%s\",\"quantity\":%d}",
                    number,
                    customer,
                    Crew.anyOf(ITEMS),
                    quantity);
            BasicProperties properties = json("order-" + number)
                    .headers(Map.of("customer", customer))
                    .build();
            channel.basicPublish(EVENTS, "order.placed", properties, order.getBytes(UTF_8));
            if (number == FIRST_ORDERS) {
                sendNewsletter(channel);
            } else if (number > FIRST_ORDERS) {
                Crew.awaitArrival(ORDERS_PER_SECOND);
            }
        }
    }

    private static void sendNewsletter(Channel channel) throws IOException {
        for (int reader = 1; reader <= OLD_EMAILS; reader++) {
            String email = "{\"template\":\"newsletter\",\"to\":\"reader" + reader + "@example.com\"}";
            channel.basicPublish("", "emails", json("newsletter-" + reader).build(), email.getBytes(UTF_8));
        }
    }

    private static @Nullable Failure takeOrder(Channel channel, Delivery order) throws IOException {
        if (new String(order.getBody(), UTF_8).contains("\"quantity\":-1")) {
            return new Failure("IllegalArgumentException: quantity must be positive, but is -1", true);
        }
        channel.basicPublish(
                EVENTS, "payment.requested", nextStep("payment", order).build(), order.getBody());
        return null;
    }

    private static @Nullable Failure charge(Channel channel, Delivery payment) throws IOException {
        if (Crew.happens(0.03)) {
            return new Failure("SocketTimeoutException: the bank did not answer within 3000 ms", true);
        }
        if (Crew.happens(0.02)) {
            String card = "the card ending in " + ThreadLocalRandom.current().nextInt(1_000, 10_000);
            return new Failure("CardDeclined: " + card + Crew.anyOf(List.of(" has expired", " lacks funds")), false);
        }
        channel.basicPublish(
                EVENTS, "payment.taken", nextStep("receipt", payment).build(), payment.getBody());
        return null;
    }

    private static @Nullable Failure ship(Channel channel, Delivery receipt) throws IOException {
        channel.basicPublish(NOTICES, "", nextStep("shipped", receipt).build(), receipt.getBody());
        BasicProperties later = nextStep("review", receipt)
                .headers(Map.of("x-deliver-after", 300_000))
                .build();
        channel.basicPublish(EVENTS, "review.wanted", later, receipt.getBody());
        return null;
    }

    private static BasicProperties.Builder nextStep(String step, Delivery cause) {
        BasicProperties before = cause.getProperties();
        String order =
                String.valueOf(before.getCorrelationId() != null ? before.getCorrelationId() : before.getMessageId());
        return json(order.replace("order", step)).correlationId(order);
    }

    private static BasicProperties.Builder json(String id) {
        return new BasicProperties.Builder()
                .messageId(id)
                .contentType("application/json")
                .deliveryMode(2);
    }

    private void hire(String service, String queue, int workers, long medianMillis, Job job)
            throws IOException, TimeoutException {
        Connection connection = connect(service);
        for (int number = 1; number <= workers; number++) {
            Channel channel = connection.createChannel();
            BlockingQueue<Delivery> inbox = new LinkedBlockingQueue<>();
            channel.basicQos(1);
            channel.basicConsume(queue, false, service + "-" + number, (tag, message) -> inbox.add(message), tag -> {});
            crew.start(service, () -> {
                while (true) {
                    Delivery message = inbox.take();
                    Crew.work(medianMillis);
                    settle(channel, message.getEnvelope().getDeliveryTag(), job.run(channel, message));
                }
            });
        }
    }

    private static void settle(Channel channel, long tag, @Nullable Failure failure) throws IOException {
        if (failure == null) {
            channel.basicAck(tag, false);
            return;
        }
        BasicProperties about = new BasicProperties.Builder()
                .headers(Map.of("x-error-for", tag))
                .build();
        channel.basicPublish("", "amq.error", about, failure.error().getBytes(UTF_8));
        channel.basicReject(tag, failure.mayPass());
    }

    private Connection connect(String name) throws IOException, TimeoutException {
        Connection connection = factory.newConnection(name);
        connections.add(connection);
        return connection;
    }
}
