package io.millrace.examples.requests;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Asks a price service three things at once. In real use the two sides would be separate processes. */
public final class RequestDemo {
    private static final Map<String, String> PRICES = Map.of("teapot", "24.00", "kettle", "39.50");

    private RequestDemo() {}

    /** The argument is the broker's AMQP address. */
    public static void main(String... args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(args.length > 0 ? args[0] : "amqp://guest:guest@127.0.0.1:5672");

        try (Connection service = factory.newConnection("price service");
                Connection client = factory.newConnection("shop")) {
            Responder.start(service, "prices", RequestDemo::priceOf);

            Requester requester = new Requester(client);
            Map<String, CompletableFuture<String>> answers = new LinkedHashMap<>();
            for (String item : List.of("teapot", "samovar", "kettle")) {
                answers.put(item, requester.ask("prices", item, Duration.ofSeconds(10)));
            }
            answers.forEach((item, answer) -> System.out.println(item + ": "
                    + answer.exceptionally(failure -> "failed, " + failure.getCause())
                            .join()));
        }
    }

    private static String priceOf(String item) {
        String price = PRICES.get(item);
        if (price == null) {
            throw new IllegalArgumentException("we sell no " + item);
        }
        return price;
    }
}
