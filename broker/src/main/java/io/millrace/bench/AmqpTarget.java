package io.millrace.bench;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A queue on an AMQP 0-9-1 broker. Clients take the endpoints in turn, which are nodes of one cluster. */
final class AmqpTarget implements Target {
    private final List<AmqpEndpoint> endpoints;
    private final AmqpQueue queue;
    private final int prefetch;
    private final Duration timeout;
    private final Consumer<String> notices;
    private final List<AmqpLink> links = new CopyOnWriteArrayList<>();
    private final AtomicBoolean blocked = new AtomicBoolean();
    private volatile Consumer<BenchException> onFailure = failure -> {};
    private boolean mustRemoveQueue;
    private boolean closed;

    AmqpTarget(
            List<AmqpEndpoint> endpoints, AmqpQueue queue, int prefetch, Duration timeout, Consumer<String> notices) {
        this.endpoints = endpoints;
        this.queue = queue;
        this.prefetch = prefetch;
        this.timeout = timeout;
        this.notices = notices;
    }

    @Override
    public synchronized void open(Consumer<BenchException> onFailure) {
        this.onFailure = onFailure;
        AmqpLink link = connect("setup", 0);
        try {
            queue.declare(link);
            mustRemoveQueue = queue.temporary();
        } catch (IOException | ShutdownSignalException e) {
            throw link.endpoint().failure("cannot declare queue '" + queue.name() + "' on", e);
        }
    }

    @Override
    public Producer connectSender(int index) {
        AmqpLink link = connect("sender", index);
        link.connection().addBlockedListener(this::onBlocked, () -> blocked.set(false));
        try {
            Channel channel = watchedChannel(link);
            channel.addReturnListener(returned -> onFailure.accept(queueGone(link)));
            return AmqpProducer.on(link.endpoint(), channel, queue.name());
        } catch (IOException | ShutdownSignalException e) {
            throw link.endpoint().failure("cannot send to", e);
        }
    }

    @Override
    public void connectReceiver(int index, Predicate<byte[]> accept) {
        // One endpoint ahead of the senders, so that even one sender and one receiver use two nodes.
        AmqpLink link = connect("receiver", index + 1);
        try {
            Channel channel = watchedChannel(link);
            channel.basicQos(prefetch);
            channel.basicConsume(
                    queue.name(),
                    false,
                    (tag, delivery) -> {
                        if (accept.test(delivery.getBody())) {
                            channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
                        }
                    },
                    tag -> onFailure.accept(queueGone(link)));
        } catch (IOException | ShutdownSignalException e) {
            throw link.endpoint().failure("cannot receive from", e);
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        // Only a run that is still going hears this, and it then ignores the errors that closing causes.
        onFailure.accept(BenchException.stopped());
        AmqpLink.closeAll(List.copyOf(links));
        if (mustRemoveQueue && endpoints.stream().noneMatch(this::removeQueue)) {
            notices.accept("Could not remove the queue '" + queue.name() + "'.");
        }
    }

    /** Uses a new connection, which has published nothing and so is not blocked. */
    private boolean removeQueue(AmqpEndpoint endpoint) {
        try {
            AmqpLink link = AmqpLink.connect(endpoint, "cleanup", timeout);
            try {
                link.newChannel().queueDelete(queue.name());
                return true;
            } finally {
                AmqpLink.closeAll(List.of(link));
            }
        } catch (BenchException | IOException | ShutdownSignalException e) {
            return false;
        }
    }

    private AmqpLink connect(String role, int turn) {
        AmqpLink link = AmqpLink.connect(endpoints.get(turn % endpoints.size()), role, timeout);
        links.add(link);
        return link;
    }

    private Channel watchedChannel(AmqpLink link) throws IOException {
        Channel channel = link.newChannel();
        channel.addShutdownListener(signal -> onFailure.accept(link.endpoint().failure("cut off by", signal)));
        return channel;
    }

    private void onBlocked(String reason) {
        if (!blocked.getAndSet(true)) {
            notices.accept("The broker has blocked the senders: " + reason);
        }
    }

    private BenchException queueGone(AmqpLink link) {
        return new BenchException("queue '" + queue.name() + "' is not available on " + link.endpoint());
    }
}
