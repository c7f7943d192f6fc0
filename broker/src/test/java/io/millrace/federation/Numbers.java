package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Messages whose bodies count up, so that one that is lost, doubled or out of order shows. */
final class Numbers {
    private Numbers() {}

    static void declare(Channel channel, String... queues) throws IOException {
        for (String queue : queues) {
            channel.queueDeclare(queue, true, false, false, null);
        }
    }

    static void publish(Channel channel, String exchange, String key, int from, int to) throws Exception {
        channel.confirmSelect();
        for (int number = from; number < to; number++) {
            channel.basicPublish(
                    exchange,
                    key,
                    MessageProperties.PERSISTENT_BASIC,
                    "%-100d".formatted(number).getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie();
    }

    static void awaitCount(Channel channel, String queue, long count) {
        Links.soon().until(() -> channel.messageCount(queue) >= count);
    }

    /** Takes all that wait. */
    static List<Integer> drain(Channel channel, String queue) throws Exception {
        long count = channel.messageCount(queue);
        BlockingQueue<Integer> arrived = new LinkedBlockingQueue<>();
        String tag = channel.basicConsume(
                queue,
                true,
                (same, delivery) -> arrived.add(Integer.valueOf(new String(delivery.getBody(), UTF_8).strip())),
                same -> {});
        List<Integer> numbers = new ArrayList<>();
        while (numbers.size() < count) {
            numbers.add(requireNonNull(arrived.poll(30, TimeUnit.SECONDS)));
        }
        channel.basicCancel(tag);
        return numbers;
    }

    static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
