package io.millrace.examples.notifications;

import static io.millrace.examples.notifications.Medium.EMAIL;
import static io.millrace.examples.notifications.Medium.PUSH;
import static io.millrace.examples.notifications.Medium.SMS;
import static io.millrace.examples.notifications.Notification.BULK;
import static io.millrace.examples.notifications.Notification.NORMAL;
import static io.millrace.examples.notifications.Notification.URGENT;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.millrace.examples.notifications.Traces.Step;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sends four notifications through gateways that fail now and then, and prints what became of each. */
public final class NotificationDemo {
    private static final Set<String> ENDS = Set.of("acknowledged", "dead_lettered");

    private NotificationDemo() {}

    /** The arguments are the broker's AMQP and HTTP addresses. */
    public static void main(String... args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(args.length > 0 ? args[0] : "amqp://guest:guest@127.0.0.1:5672");
        URI http = URI.create(args.length > 1 ? args[1] : "http://127.0.0.1:15672");
        Traces traces = new Traces(http, factory.getUsername(), factory.getPassword());

        try (Connection connection = factory.newConnection("notifications")) {
            Topology.declare(connection);
            Notifier notifier = new Notifier(connection);
            List<Notification> notifications = samples();
            for (Notification notification : notifications) {
                notifier.send(notification);
            }

            // The workers start late, to show that the urgent one overtakes the others.
            Worker.start(connection, EMAIL, mailServer());
            Worker.start(connection, SMS, smsGatewayThatFailsOnce());
            Worker.start(connection, PUSH, (device, text) -> show(PUSH, device, text));

            StringBuilder report = new StringBuilder();
            for (Notification notification : notifications) {
                report.append("\nTrace of ").append(notification.id()).append('\n');
                awaitEnd(traces, notification.id())
                        .forEach(step -> report.append("  ").append(step).append('\n'));
            }
            System.out.print(report);
        }
    }

    private static List<Notification> samples() {
        String run = UUID.randomUUID().toString().substring(0, 4);
        var ada = Map.of(EMAIL, "ada@example.com", SMS, "+1 555 0100", PUSH, "ada's phone");
        var bob = Map.of(EMAIL, "bob@example.invalid");
        return List.of(
                new Notification("offer-" + run, "marketing.offer", BULK, ada, "Teapots are half price."),
                new Notification("shipped-" + run, "order.shipped", NORMAL, ada, "Your teapot is on its way."),
                new Notification("receipt-" + run, "order.paid", NORMAL, bob, "Thank you for your order."),
                new Notification("alert-" + run, "security.login", URGENT, ada, "Was that you, logging in?"));
    }

    private static Gateway mailServer() {
        return (address, text) -> {
            if (address.endsWith(".invalid")) {
                throw new Gateway.Undeliverable("550 no such mailbox");
            }
            show(EMAIL, address, text);
        };
    }

    private static Gateway smsGatewayThatFailsOnce() {
        AtomicBoolean isBusy = new AtomicBoolean(true);
        return (phone, text) -> {
            if (isBusy.getAndSet(false)) {
                throw new IOException("503 the carrier is busy");
            }
            show(SMS, phone, text);
        };
    }

    private static void show(Medium medium, String address, String text) {
        System.out.printf("%-5s to %s: %s%n", medium, address, text);
    }

    /** Its first step, the publish, names each queue that got a copy. It is over when all of those have ended. */
    private static List<Step> awaitEnd(Traces traces, String id) throws IOException, InterruptedException {
        for (int tries = 0; tries < 300; tries++) {
            List<Step> steps = traces.of(id);
            long ended =
                    steps.stream().filter(step -> ENDS.contains(step.event())).count();
            if (!steps.isEmpty() && ended == steps.get(0).queues().size()) {
                return steps;
            }
            Thread.sleep(100);
        }
        throw new IOException("the trace of " + id + " shows no end after 30 s");
    }
}
