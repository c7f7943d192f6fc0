package io.millrace.federation;

import io.millrace.message.Fields;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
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

    private record Prepared<T>(Peer peer, T result) {}

    private final Plan plan;
    private final Source source;
    private final Surroundings surroundings;
    private final int number;
    private final Tally tally;
    private final List<AmqpClient> clients = new ArrayList<>();
    private final CompletableFuture<Optional<String>> over = new CompletableFuture<>();
    private @Nullable Forwarding forwarding;

    private boolean isEnding;
    private boolean isRunning;
    private boolean isBlocked;

    /** @param number chooses among each end's URIs */
    Attempt(Plan plan, Source source, Surroundings surroundings, int number, Tally tally) {
        this.plan = plan;
        this.source = source;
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
        Definition definition = plan.definition();
        BrokerUri to = definition.destination().uri(definition.destinationTurn(number));
        var unused = open("source", definition.source().uri(number), source::prepare)
                .thenCompose(from -> open("destination", to, this::prepareDestination)
                        .thenCompose(ready -> forward(from, ready.peer(), prefetch, allowance)))
                .whenComplete((consuming, failure) -> {
                    if (failure != null) {
                        end(String.valueOf(failure.getMessage()));
                    }
                });
    }

    /** Gives the number of messages that stay at the source. */
    CompletableFuture<Long> dismantle() {
        return open("source", plan.definition().source().uri(number), from -> source.dismantle(from.client()))
                .whenComplete((done, failure) -> end(null))
                .thenApply(Prepared::result);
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

    private CompletableFuture<?> forward(
            Prepared<Source.Intake> from, Peer to, int prefetch, LongUnaryOperator allowance) {
        Source.Intake intake = from.result();
        Rewriter rewriter = new Rewriter(plan, from.peer(), to, surroundings.node()::wallMillis);
        long wanted = allowance.applyAsLong(intake.waiting());
        AmqpClient client = from.peer().client();
        forwarding = new Forwarding(
                client,
                to.client(),
                rewriter,
                plan.definition().destination().queue() != null,
                wanted,
                tally,
                surroundings.loop());

        var unused = forwarding.finished().thenRun(() -> end(null));
        if (isEnding) {
            return CompletableFuture.completedFuture(true);
        }
        Fields arguments =
                from.peer().isMillrace() ? intake.arguments().with(Stamp.ARGUMENT, Value.of(true)) : intake.arguments();
        return client.consume(intake.queue(), (int) Math.min(prefetch, wanted), arguments)
                .thenRun(() -> {
                    isRunning = true;
                    surroundings.onChange().run();
                });
    }

    private <T> CompletableFuture<Prepared<T>> open(
            String role, BrokerUri uri, Function<Peer, CompletableFuture<T>> prepare) {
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
                    return opened.thenApply(done -> Peer.of(uri, client))
                            .thenCompose(peer -> prepare.apply(peer).thenApply(result -> new Prepared<>(peer, result)));
                })
                .whenComplete((prepared, failure) -> {
                    if (failure != null) {
                        end(which + Transport.explain(Objects.requireNonNullElse(failure.getCause(), failure)));
                    }
                });
    }

    private CompletableFuture<Boolean> prepareDestination(Peer peer) {
        AmqpClient destination = peer.client();
        End to = plan.definition().destination();
        CompletableFuture<?> found = to.queue() != null
                ? to.findQueue(destination, to.queueArguments())
                : to.exchange() == null || to.exchange().isEmpty()
                        ? CompletableFuture.completedFuture(true)
                        : destination.requireExchange(to.exchange());
        return found.thenCompose(done -> destination.selectConfirms()).thenApply(done -> true);
    }

    private void end(@Nullable String failure) {
        if (!isEnding) {
            isEnding = true;
            if (forwarding != null) {
                forwarding.nextStreamOffset().ifPresent(source::resumeAt);
            }

            clients.forEach(AmqpClient::close);
            var unused = CompletableFuture.allOf(
                            clients.stream().map(AmqpClient::ended).toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> over.complete(Optional.ofNullable(failure)));
        }
    }
}
