package io.millrace.protocol.amqp10;

import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Publish;
import io.millrace.engine.effect.Effect;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.jspecify.annotations.Nullable;

/** A link on which the client publishes. */
final class Sender extends Incoming {
    /** Enough for one client to keep a sync of the journal well filled. */
    private static final int CREDIT = 2_000;

    private final Routes routes = new Routes(this);
    private final Envelopes envelopes = new Envelopes(conversation, routes);

    /** The engine has said that the publish whose answer comes next reached no queue. */
    private boolean nextIsUnrouted;

    Sender(AmqpSession session, Attach request, int handle) {
        super(session, request, handle, CREDIT);
    }

    @Override
    CompletableFuture<?> setUp(Attach answer) {
        Target asked = request.getTarget();
        if (asked == null) {
            throw Condition.INVALID_FIELD.because("a sender needs a target");
        }
        Target target = new Target()
                .setAddress(asked.getAddress())
                .setDynamic(asked.isDynamic())
                .setCapabilities(asked.getCapabilities());
        answer.setTarget(target).setMaxMessageSize(maxBytes());
        NodeType type = NodeType.of(asked.getCapabilities());
        if (!asked.isDynamic()) {
            return routes.open(asked.getAddress(), type);
        }
        return Nodes.makeDynamic(this, asked.getCapabilities()).thenCompose(address -> {
            target.setAddress(address);
            return routes.open(address, type);
        });
    }

    @Override
    boolean isHeldBack() {
        return !conversation.intake().admitsMessage();
    }

    @Override
    void onMessage(Arrival arrival, byte[] bytes, int from) {
        if (arrival.format == 0 && arrival.state == null) {
            Envelopes.Routed routed = envelopes.read(bytes, from);
            ask(
                    new Publish(routed.message(), routed.route().needsQueue(conversation.isServiceBus()), true),
                    new Confirmation(arrival, routed.route()));
            return;
        }
        List<Envelopes.Routed> messages = messagesOf(arrival, bytes, from).stream()
                .map(message -> envelopes.read(message, 0))
                .toList();
        if (arrival.state instanceof TransactionalState enlisted) {
            Transaction transaction = conversation.transactions().require(enlisted.getTxnId());
            for (Envelopes.Routed routed : messages) {
                boolean needsQueue = routed.route().needsQueue(conversation.isServiceBus());
                transaction.publish(new Publish(routed.message(), needsQueue, false), routes);
            }
            finish(
                    arrival,
                    new TransactionalState().setTxnId(enlisted.getTxnId()).setOutcome(Accepted.getInstance()));
        } else {
            // A batch has one outcome, so it can be told of a missing queue only if all of it goes there.
            Route queue = routes.onlyQueue();
            List<Publish> publishes = messages.stream()
                    .map(routed -> new Publish(routed.message(), queue != null, false))
                    .toList();
            ask(new Commit(publishes), new Confirmation(arrival, queue));
        }
    }

    @Override
    void onEffect(Effect effect) {
        if (effect instanceof Effect.Returned) {
            nextIsUnrouted = true;
        } else {
            super.onEffect(effect);
        }
    }

    private List<byte[]> messagesOf(Arrival arrival, byte[] bytes, int from) {
        if (arrival.format == 0) {
            return List.of(Arrays.copyOfRange(bytes, from, bytes.length));
        }
        if (arrival.format != ServiceBus.BATCH_FORMAT) {
            throw Condition.NOT_IMPLEMENTED.because(
                    "the message format 0x" + Long.toHexString(arrival.format) + " is not supported");
        }
        return ServiceBus.unbatch(conversation.codec(), bytes, from);
    }

    private final class Confirmation implements Answer {
        private final Arrival arrival;
        private final @Nullable Route route;

        Confirmation(Arrival arrival, @Nullable Route route) {
            this.arrival = arrival;
            this.route = route;
        }

        @Override
        public void onAnswer(Effect effect) {
            if (effect instanceof Effect.Rejected) {
                finish(
                        arrival,
                        new Rejected(Condition.LIMIT_EXCEEDED
                                .because("a queue is full")
                                .toError()));
            } else if (nextIsUnrouted && route != null) {
                nextIsUnrouted = false;
                onUnrouted(route);
            } else {
                finish(arrival, Accepted.getInstance());
            }
        }

        @Override
        public void onRefusal(AmqpException refusal) {
            refuse(arrival, refusal);
        }

        private void onUnrouted(Route missed) {
            routes.forget(missed);
            if (missed.destination().isExchange()) {
                finish(arrival, Released.getInstance());
                return;
            }
            String gone = "there is no queue '" + missed.destination().name() + "'";
            finish(
                    arrival,
                    missed.type() == NodeType.UNSTATED
                            ? Released.getInstance()
                            : new Rejected(Condition.NOT_FOUND.because(gone).toError()));
            if (routes.onlyQueue() != null) {
                fail(Condition.DELETED.because(gone));
            }
        }
    }
}
