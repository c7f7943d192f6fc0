package io.millrace.federation;

import static java.util.Objects.requireNonNull;

import io.millrace.net.Transport;
import io.millrace.protocol.amqp091.AmqpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One spell of a link: both connections, from the first call until either fails or the work is done. */
final class Attempt implements AmqpClient.Listener {
    private static final long DRAIN_MILLIS = 2_000;

    private final Plan plan;
    private final Surroundings surroundings;
    private final int number;
    private final Tally tally;
    private final List<AmqpClient> clients = new ArrayList<>();
    private final CompletableFuture<Optional<String>> over = new CompletableFuture<>();
    private @Nullable Forwarding forwarding;
    private long queueLength;
    private boolean isEnding;
    private boolean isRunning;
    private boolean isBlocked;

    /** @param number chooses among each end's URIs */
    Attempt(Plan plan, Surroundings surroundings, int number, Tally tally) {
        this.plan = plan;
        this.surroundings = surroundings;
        this.number = number;
        this.tally = tally;
    }

    /**
     * The source comes first, so that an exchange's messages are stored even if the destination is never reached. It is consumed
     * last, so that an outage returns no message more than once.
     *
     * @param allowance how many messages to move, given the number that wait
     */
    void start(int prefetch, LongUnaryOperator allowance) {
        End from = plan.definition().source();
        End to = plan.definition().destination();
        var unused = open("source", from, this::prepareSource)
                .thenCompose(source -> open("destination", to, this::prepareDestination)
                        .thenCompose(destination -> {
                            Rewriter rewriter = new Rewriter(
                                    plan,
                                    Rewriter.Broker.of(from.uri(number), source.serverProperties()),
                                    Rewriter.Broker.of(to.uri(number), destination.serverProperties()),
                                    surroundings.node()::wallMillis);
                            long wanted = allowance.applyAsLong(queueLength);
                            forwarding = new Forwarding(
                                    source,
                                    destination,
                                    rewriter,
                                    to.queue() != null,
                                    wanted,
                                    tally,
                                    surroundings.loop());
                            var unusedEnd = forwarding.finished().thenRun(() -> end(null));
                            if (isEnding) {
                                return CompletableFuture.completedFuture(null);
                            }
                            return source.consume(
                                            plan.sourceQueue(),
                                            (int) Math.min(prefetch, wanted),
                                            rewriter.consumerArguments())
                                    .thenRun(() -> {
                                        isRunning = true;
                                        surroundings.onChange().run();
                                    });
                        }))
                .whenComplete((consuming, failure) -> {
                    if (failure != null) {
                        end(String.valueOf(failure.getMessage()));
                    }
                });
    }

    /** Unbinds the queue that stored an exchange's messages, and deletes it unless it has some. Gives their number. */
    CompletableFuture<Long> dismantle() {
        End from = plan.definition().source();
        String queue = plan.sourceQueue();
        return open(
                        "source",
                        from,
                        source -> source.unbind(queue, requireNonNull(from.exchange()), plan.sourceKey())
                                .thenCompose(unbound -> source.inspectQueue(queue))
                                .thenCompose(count -> {
                                    queueLength = count;
                                    return count == 0
                                            ? source.deleteQueue(queue).thenApply(deleted -> count)
                                            : CompletableFuture.completedFuture(count);
                                }))
                .whenComplete((source, failure) -> end(null))
                .thenApply(source -> queueLength);
    }

    /** Sees what is under way through, for a moment, so that it is not sent twice. */
    void stop() {
        if (forwarding == null) {
            end(null);
        } else {
            forwarding.takeNoMore();
            var unused = surroundings.loop().schedule(() -> end(null), DRAIN_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Completes once its connections are closed, with the failure if that was the cause. */
    CompletableFuture<Optional<String>> over() {
        return over;
    }

    int number() {
        return number;
    }

    boolean isRunning() {
        return isRunning && !isEnding;
    }

    boolean isHeldUp() {
        return isBlocked || (forwarding != null && forwarding.isRefused());
    }

    int pending() {
        return forwarding == null ? 0 : forwarding.pending();
    }

    long settled() {
        return forwarding == null ? 0 : forwarding.settled();
    }

    @Override
    public void onDelivery(AmqpClient.Delivery delivery) {
        if (forwarding != null && !isEnding) {
            forwarding.onDelivery(delivery);
        }
    }

    @Override
    public void onConfirm(long published, boolean andEarlier, boolean accepted) {
        if (forwarding != null && !isEnding) {
            forwarding.onConfirm(published, andEarlier, accepted);
        }
    }

    @Override
    public void onBlocked(boolean blocked) {
        isBlocked = blocked;
    }

    private CompletableFuture<AmqpClient> open(
            String role, End end, Function<AmqpClient, CompletableFuture<?>> prepare) {
        BrokerUri uri = end.uri(number);
        String which = "the " + role + " " + uri + ": ";
        return surroundings
                .dialler()
                .dial(uri, plan.owner(), "Shovel " + plan.name(), this)
                .thenCompose(client -> {
                    clients.add(client);
                    var unused = client.ended().thenAccept(why -> end(which + why));
                    CompletableFuture<?> opened = client.open();
                    if (isEnding) {
                        client.close();
                    }
                    return opened.thenCompose(done -> prepare.apply(client)).thenApply(done -> client);
                })
                .whenComplete((client, failure) -> {
                    if (failure != null) {
                        end(which + Transport.explain(Objects.requireNonNullElse(failure.getCause(), failure)));
                    }
                });
    }

    private CompletableFuture<?> prepareSource(AmqpClient source) {
        End from = plan.definition().source();
        String exchange = from.exchange();
        CompletableFuture<?> declared = exchange == null
                ? queue(source, from, plan.sourceQueue()).thenAccept(count -> queueLength = count)
                : source.requireExchange(exchange)
                        .thenCompose(found -> source.ensureQueue(plan.sourceQueue(), from.queueArguments()))
                        .thenAccept(count -> queueLength = count);
        return exchange == null
                ? declared
                : declared.thenCompose(done -> source.bind(plan.sourceQueue(), exchange, plan.sourceKey()));
    }

    private CompletableFuture<?> prepareDestination(AmqpClient destination) {
        End to = plan.definition().destination();
        CompletableFuture<?> found = to.queue() != null
                ? queue(destination, to, to.queue())
                : to.exchange() == null || to.exchange().isEmpty()
                        ? CompletableFuture.completedFuture(true)
                        : destination.requireExchange(to.exchange());
        return found.thenCompose(done -> destination.selectConfirms());
    }

    private static CompletableFuture<Long> queue(AmqpClient client, End end, String name) {
        if (!end.isPredeclared()) {
            return client.ensureQueue(name, end.queueArguments());
        }
        return client.inspectQueue(name).thenApply(count -> {
            if (count == AmqpClient.ABSENT) {
                throw new IllegalStateException("it has no queue '" + name + "'");
            }
            return count;
        });
    }

    private void end(@Nullable String failure) {
        if (!isEnding) {
            isEnding = true;
            clients.forEach(AmqpClient::close);
            var unused = CompletableFuture.allOf(
                            clients.stream().map(AmqpClient::ended).toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> over.complete(Optional.ofNullable(failure)));
        }
    }
}
