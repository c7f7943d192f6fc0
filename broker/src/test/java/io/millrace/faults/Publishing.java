package io.millrace.faults;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Publishes along one route, with confirms or in transactions. What goes unconfirmed is never sent again. */
final class Publishing implements Client.Job {
    private static final int MAX_UNCONFIRMED = 1_000;
    private static final long PATIENCE_MILLIS = 20_000;

    private final Route route;
    private final Load load;
    private final History history;
    private final ConfirmMeter meter;
    private final SplittableRandom random;
    private long dueNanos = System.nanoTime();

    Publishing(Route route, Load load, History history, ConfirmMeter meter, SplittableRandom random) {
        this.route = route;
        this.load = load;
        this.history = history;
        this.meter = meter;
        this.random = random;
    }

    @Override
    public void work(Channel channel, int node, BooleanSupplier wanted)
            throws IOException, InterruptedException, TimeoutException {
        Source source = history.openSource(node, route);
        if (route == Route.TRANSACTION) {
            transact(channel, source, wanted);
        } else {
            stream(channel, source, wanted);
        }
    }

    private void transact(Channel channel, Source source, BooleanSupplier wanted) throws IOException {
        channel.txSelect();
        while (wanted.getAsBoolean()) {
            MessageId id = source.next();
            send(channel, id);
            channel.txCommit();
            source.confirmed(id.sequence());
            meter.confirmed(1);
        }
    }

    private void stream(Channel channel, Source source, BooleanSupplier wanted)
            throws IOException, InterruptedException, TimeoutException {
        NavigableSet<Integer> unconfirmed = new ConcurrentSkipListSet<>();
        Semaphore room = new Semaphore(MAX_UNCONFIRMED);
        channel.addConfirmListener(
                (tag, multiple) -> {
                    List<Integer> answered = take(unconfirmed, tag, multiple);
                    answered.forEach(source::confirmed);
                    meter.confirmed(answered.size());
                    room.release(answered.size());
                },
                (tag, multiple) -> room.release(take(unconfirmed, tag, multiple).size()));
        // The next publish then finds that the channel is closed.
        channel.addShutdownListener(signal -> room.release());
        channel.confirmSelect();

        while (wanted.getAsBoolean()) {
            if (!room.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                throw new TimeoutException("no confirm came");
            }
            MessageId id = source.next();
            unconfirmed.add(id.sequence());
            send(channel, id);
        }
        channel.waitForConfirms(PATIENCE_MILLIS);
    }

    private static List<Integer> take(NavigableSet<Integer> unconfirmed, long tag, boolean multiple) {
        int last = Math.toIntExact(tag - 1);
        Set<Integer> range = unconfirmed.subSet(multiple ? 0 : last, true, last, true);
        List<Integer> taken = List.copyOf(range);
        range.clear();
        return taken;
    }

    private void send(Channel channel, MessageId id) throws IOException {
        keepPace();
        byte[] body = id.body(load.bodyBytes().applyAsInt(random));
        if (route == Route.FANOUT) {
            channel.basicPublish(Route.FANOUT_EXCHANGE, "", MessageProperties.PERSISTENT_BASIC, body);
        } else {
            for (String queue : route.queues()) {
                channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, body);
            }
        }
    }

    /** Time that was lost to a fault is not made up for. */
    private void keepPace() {
        long waitNanos = Math.max(0, dueNanos - System.nanoTime());
        dueNanos = System.nanoTime() + waitNanos + TimeUnit.SECONDS.toNanos(1) / load.perSecond();
        Poll.sleep(Duration.ofNanos(waitNanos));
    }
}
