package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;

import io.millrace.codec.Printable;
import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.RenewLease;
import io.millrace.engine.command.ReviewCredit;
import io.millrace.engine.command.SetCredit;
import io.millrace.engine.command.SettleRun;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.message.amqp10.Rendering;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the client consumes from a queue, a stream or a subscription. */
final class Receiver extends Outgoing {
    /** Each grant of credit repeats the tag in the journal. It need not be unique, as the link has a session to itself. */
    private static final int MAX_TAG_LENGTH = 255;

    private final String tag = Printable.of(
            request.getName().substring(0, Math.min(request.getName().length(), MAX_TAG_LENGTH)));
    private final Sources sources = new Sources(this);

    /** What Service Bus's clients are told of each lease's length. */
    private long lockMillis = ServiceBus.OPEN_LOCK_MILLIS;

    /** Credit that was drained, which the engine does not count as deliveries. */
    private long drained;

    /** What the engine was last told. */
    private long engineLimit;

    private boolean reviewing;

    // The delivery whose body is being sent. Its head is null once it has gone.
    private long lease;
    private byte @Nullable [] head;
    private byte[] tail = {};

    Receiver(AmqpSession session, Attach request, int handle) {
        super(session, request, handle);
    }

    @Override
    CompletableFuture<?> setUp(Attach answer) {
        answer.setSenderSettleMode(settlesOnSend() ? SenderSettleMode.SETTLED : SenderSettleMode.UNSETTLED)
                .setReceiverSettleMode(request.getReceiverSettleMode());
        return sources.open(answer, (queue, exclusive, arguments) -> {
            Fields all = arguments.with(SetCredit.ARGUMENT, Value.of(0)).with(Consume.COUNT_RETURNS, Value.of(true));
            CompletableFuture<Effect> started = ask(new Consume(queue, tag, settlesOnSend(), exclusive, all));
            return conversation.isServiceBus() ? started.thenCompose(done -> learnLockLength(queue)) : started;
        });
    }

    @Override
    boolean settlesOnSend() {
        return request.getSenderSettleMode() == SenderSettleMode.SETTLED;
    }

    /** The engine delivers nothing while the session's window is shut. One review is under way at a time, and credit waits for it. */
    @Override
    void onRoomChanged() {
        if (session.transfers().isHeldUp()) {
            setEngineLimit(0);
        } else if (!reviewing) {
            setEngineLimit(Math.max(0, limit() - drained));
            if (owesReport()) {
                review(limit(), isDraining());
            }
        }
    }

    @Override
    void onEffect(Effect effect) {
        if (effect instanceof Effect.ConsumerCancelled) {
            fail(Condition.DELETED.because("the queue was deleted"));
        } else {
            super.onEffect(effect);
        }
    }

    /** Returns whether it wants the body. A delivery that comes too late goes back with the link's other leases. */
    boolean onDelivery(Effect.Delivery delivery) {
        if (!isAttached()) {
            return false;
        }
        Message message = delivery.message();
        Rendering rendering = Rendering.of(
                message,
                delivery.redelivered(),
                delivery.deliveryCount(),
                annotations(delivery),
                conversation.isServiceBus() ? ServiceBus.spareId(delivery.offset()) : null);
        int size = message.body().size();
        if (!startDelivery((long) rendering.head().length + size + rendering.tail().length)) {
            return false;
        }
        lease = delivery.lease();
        head = rendering.head();
        tail = rendering.tail();
        if (size == 0) {
            onBodyPart(ByteBuffer.allocate(0), true);
        }
        return true;
    }

    void onBodyPart(ByteBuffer part, boolean isLast) {
        if (!isAttached()) {
            return;
        }
        byte[] before = head;
        head = null;
        ByteBuffer payload = ByteBuffer.allocate(
                (before == null ? 0 : before.length) + part.remaining() + (isLast ? tail.length : 0));
        if (before != null) {
            payload.put(before);
        }
        payload.put(part).put(tail, 0, payload.remaining());
        session.transfers().send(this, lease, Transfers.Part.of(before != null, isLast), payload.array());
    }

    /** For a delivery that the client settles without an outcome. */
    Verdict defaultVerdict() {
        Source source = request.getSource();
        return requireNonNullElse(
                Verdict.of(source == null ? null : source.getDefaultOutcome(), conversation), Verdict.RETURN);
    }

    void settle(long settledLease, Verdict verdict) {
        attachError(settledLease, verdict);
        conversation.settle(number(), settledLease, verdict);
    }

    /** For a client that settles second, and so can be told if its lease had run out. */
    CompletableFuture<?> settleAndConfirm(long settledLease, Verdict verdict) {
        attachError(settledLease, verdict);
        return ask(new CommitAcross(
                new Commit(List.of()), List.of(new Settlement(number(), settledLease, verdict).toPart())));
    }

    /** Returns when the lease will end now. */
    CompletableFuture<Long> renew(long renewedLease) {
        long endMillis = conversation.link().wallMillis() + lockMillis;
        return ask(new RenewLease(renewedLease)).handle((done, failure) -> {
            if (failure != null) {
                throw EntityOperations.lockLost();
            }
            return endMillis;
        });
    }

    void attachError(long failedLease, Verdict verdict) {
        if (!verdict.error().isEmpty()) {
            tell(new AttachError(failedLease, verdict.error()));
        }
    }

    @Override
    CompletableFuture<?> tearDown() {

        stop(endsInGoodOrder());
        return super.tearDown().thenCompose(stopped -> sources.endsSubscription() ? unsubscribe() : done());
    }

    @Override
    void onDisconnect(boolean inGoodOrder) {
        if (isAttached()) {
            stop(inGoodOrder);
        }
        super.onDisconnect(inGoodOrder);
    }

    /** A JMS client says itself which messages its application has seen. The rest were only fetched ahead. */
    private void stop(boolean inGoodOrder) {
        if (inGoodOrder && sources.isJms()) {
            setEngineLimit(0);
            tell(SettleRun.all(Outcome.RELEASE));
        }
    }

    private CompletableFuture<Boolean> unsubscribe() {
        var unused = ask(new Cancel(tag));
        return sources.deleteSubscription().thenApply(gone -> true);
    }

    private CompletableFuture<?> learnLockLength(String queue) {
        return conversation
                .query(host -> Optional.ofNullable(host.declarations().queue(queue)))
                .thenAccept(declaration -> {
                    if (declaration.isPresent()
                            && declaration.get().arguments().get("x-consumer-timeout") instanceof Value.Scalar millis) {
                        lockMillis = Math.min(millis.bits(), Envelope.MAX_TTL_MILLIS);
                    }
                });
    }

    private Fields annotations(Effect.Delivery delivery) {
        if (conversation.isServiceBus()) {
            return ServiceBus.annotations(
                    delivery.offset(), "x-opt-locked-until", conversation.link().wallMillis() + lockMillis);
        }
        if (!sources.showsRoutes()) {
            return Fields.EMPTY;
        }
        Address address = delivery.message().envelope().address();
        return Fields.EMPTY
                .with("x-exchange", Value.of(address.exchange()))
                .with("x-routing-key", Value.of(address.key()));
    }

    private void setEngineLimit(long wanted) {
        if (wanted != engineLimit) {
            engineLimit = wanted;
            tell(new SetCredit(tag, wanted));
        }
    }

    private void review(long reviewedLimit, boolean drains) {
        reviewing = true;
        var unused = ask(new ReviewCredit(tag, drains))
                .thenAccept(effect -> guarded(() -> {
                    reviewing = false;
                    if (isAttached()) {
                        onReviewed((Effect.Credit) effect, reviewedLimit, drains);
                    }
                }));
    }

    private void onReviewed(Effect.Credit answer, long reviewedLimit, boolean drains) {
        boolean isOutdated = limit() != reviewedLimit || isDraining() != drains;
        if (drains && !answer.moreToCome()) {
            // The engine has dropped the credit that was left. If the client has changed its mind meanwhile, it gets
            // that anew.
            drained += isOutdated ? 0 : drainTo(reviewedLimit);
            engineLimit = isOutdated ? -1 : limit() - drained;
        }
        if (!isOutdated && !(drains && answer.moreToCome())) {
            report(answer.available());
        }
        onRoomChanged();
    }
}
