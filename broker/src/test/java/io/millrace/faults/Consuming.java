package io.millrace.faults;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/** Consumes from one queue. Now and then it makes a synchronous call, to learn that its acknowledgements took effect. */
final class Consuming implements Client.Job {
    private static final int PREFETCH = 500;
    private static final Duration PROOF_INTERVAL = Duration.ofMillis(250);

    private final String queue;
    private final Load load;
    private final History history;
    private final LongAdder deliveries;
    private final SplittableRandom random;

    Consuming(String queue, Load load, History history, LongAdder deliveries, SplittableRandom random) {
        this.queue = queue;
        this.load = load;
        this.history = history;
        this.deliveries = deliveries;
        this.random = random;
    }

    @Override
    public void work(Channel channel, int node, BooleanSupplier wanted) throws IOException, InterruptedException {
        Sink sink = history.openSink(node, queue);
        // The prefetch bounds it.
        BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();
        channel.basicQos(PREFETCH);
        channel.basicConsume(queue, false, (tag, delivery) -> arrived.add(delivery), tag -> {});
        while (wanted.getAsBoolean()) {
            long startNanos = System.nanoTime();
            while (Poll.since(startNanos).compareTo(PROOF_INTERVAL) < 0) {
                Delivery delivery = arrived.poll(PROOF_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                if (delivery != null) {
                    settle(channel, sink, delivery);
                }
            }
            channel.queueDeclarePassive(queue);
            sink.provedAlive();
        }
    }

    private void settle(Channel channel, Sink sink, Delivery delivery) throws IOException {
        deliveries.increment();
        long tag = delivery.getEnvelope().getDeliveryTag();
        Optional<MessageId> id =
                sink.delivered(delivery.getBody(), delivery.getEnvelope().isRedeliver());
        if (random.nextDouble() < load.requeueShare()) {
            channel.basicReject(tag, true);
        } else {
            id.ifPresent(sink::acknowledged);
            channel.basicAck(tag, false);
        }
    }
}
