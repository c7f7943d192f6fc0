package io.millrace.protocol.stomp;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.MalformedException;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import io.millrace.protocol.shared.Destination;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A connection's subscriptions, each of which is a consumer, and their deliveries. */
final class Subscriptions {
    private static final int MAX_SUBSCRIPTIONS = 10_000;
    private static final int MAX_ID_LENGTH = 255;
    private static final String TEMP_QUEUE = "/temp-queue/";
    private static final String STREAM_OFFSET = "x-stream-offset";

    /**
     * One consumer.
     *
     * @param id null if the client gave none, as STOMP 1.0 allows
     * @param source the destination as the client wrote it, if a message that was sent there may be shown so
     */
    private record Subscription(
            String tag,
            @Nullable String id,
            String queue,
            long track,
            Destination destination,
            @Nullable String source) {}

    private final Requests requests;
    private final Declarations declarations;
    private final Acknowledgements acknowledgements;
    private final FrameWriter out;

    /** By tag, as the client's frames have left them. */
    private final Map<String, Subscription> requested = new HashMap<>(0);

    /** The same, as the engine's answers have. Until an end is answered, deliveries may still come. */
    private final Map<String, Subscription> running = new HashMap<>(0);

    private int prefetch;

    Subscriptions(Requests requests, Declarations declarations, Acknowledgements acknowledgements, FrameWriter out) {
        this.requests = requests;
        this.declarations = declarations;
        this.acknowledgements = acknowledgements;
        this.out = out;
    }

    void subscribe(Frame frame) {
        Destination destination = frame.destination();
        String tag = tagOf(frame);
        if (requested.containsKey(tag)) {
            throw new StompException(
                    "Duplicated subscription identifier", "A subscription identified by '" + tag + "' already exists.");
        }
        requireRoom();
        long track = acknowledgements.trackFor(frame);
        int wantedPrefetch = (int) frame.number("prefetch-count", 0, Integer.MAX_VALUE, 0);
        Fields selector = selector(frame);
        Fields arguments = consumerArguments(frame);
        String queue = destination.name();
        if (destination.isExchange()) {
            queue = declarations.bind(destination, frame, selector);
        } else {
            declarations.declare(destination, frame);
            arguments = arguments.withAll(selector);
        }
        if (wantedPrefetch != prefetch) {
            prefetch = wantedPrefetch;
            requests.ask(new SetPrefetch(prefetch, SetPrefetch.Scope.NEW_CONSUMERS), frame);
        }
        String source = destination.isExchange() || destination.kind() == Destination.Kind.QUEUE
                ? frame.get("destination")
                : null;
        String receipt = frame.receipt();
        start(
                new Subscription(tag, frame.get("id"), queue, track, destination, source),
                arguments,
                receipt,
                () -> Requests.sendReceipt(out, receipt));
    }

    /** With {@code durable:true} it also deletes a durable subscription's queue, even one that nobody is reading. */
    void unsubscribe(Frame frame) {
        boolean deletes = Declarations.isDurable(frame);
        String tag = tagOf(frame);
        Subscription subscription = requested.remove(tag);
        if (subscription != null) {
            declarations.onUnsubscribe(subscription.queue());
            requests.ask(new Cancel(tag), frame.receipt(), () -> running.remove(tag));
            if (deletes && subscription.destination().isExchange()) {
                requests.ask(new DeleteQueue(subscription.queue(), false, false), frame);
            }
        } else if (deletes
                && frame.get("destination") != null
                && frame.destination().isExchange()) {
            requests.ask(new DeleteQueue(Declarations.subscriptionQueue(frame), false, false), frame);
        } else {
            throw new StompException(
                    "No subscription found",
                    "UNSUBSCRIBE must refer to an existing subscription, and '" + tag + "' is none");
        }
        requests.finish(frame);
    }

    /** Replaces a reply-to of the form /temp-queue/NAME with the name of a private queue, which it subscribes to. */
    void openReplyQueue(Frame send) {
        String replyTo = send.get(Headers.REPLY_TO, "");
        if (!replyTo.startsWith(TEMP_QUEUE)) {
            return;
        }
        requireShort(Headers.REPLY_TO, replyTo);
        Subscription subscription = requested.get("T_" + replyTo);
        if (subscription == null) {
            requireRoom();
            String queue = "amq.gen-" + UUID.randomUUID();
            subscription = new Subscription(
                    "T_" + replyTo,
                    replyTo,
                    queue,
                    Acknowledgements.automaticTrack(),
                    new Destination(Destination.Kind.REPLY_QUEUE, queue, null),
                    null);
            requests.ask(new DeclareQueue(queue, DeclareQueue.Access.EXCLUSIVE, false, true, Fields.EMPTY), send);
            start(subscription, Fields.EMPTY, send.receipt(), () -> {});
        }
        send.headers().put(Headers.REPLY_TO, subscription.queue());
    }

    /** Writes all of a {@code MESSAGE} but its body. */
    void deliver(Effect.Delivery delivery) {
        Subscription subscription = requireNonNull(running.get(delivery.consumerTag()));
        Envelope envelope = delivery.message().envelope();
        Map<String, String> headers = new LinkedHashMap<>();
        if (subscription.id() != null) {
            headers.put("subscription", subscription.id());
        }
        String source = subscription.source();
        headers.put(
                "destination",
                source != null && subscription.destination().toAddress().equals(envelope.address())
                        ? source
                        : Headers.destination(envelope.address()));
        acknowledgements.name(subscription.track(), delivery.lease(), headers);
        headers.put("redelivered", String.valueOf(delivery.redelivered()));
        Headers.add(envelope, delivery.deliveryCount(), headers);
        int size = delivery.message().body().size();
        headers.put("content-length", String.valueOf(size));
        out.begin("MESSAGE", headers, size);
    }

    @SuppressWarnings("ReferenceEquality") // The client may have asked for an equal one meanwhile.
    void onCancelled(String tag) {
        Subscription subscription = requireNonNull(running.remove(tag));
        declarations.forget(subscription.queue());
        if (requested.get(tag) == subscription) {
            requested.remove(tag);
            out.error(new StompException(
                            "Server cancelled subscription",
                            "queue '" + subscription.queue() + "' was deleted, and no more messages will come from it")
                    .with("subscription", subscription.id()));
        }
    }

    private void start(Subscription subscription, Fields arguments, @Nullable String receipt, Runnable onStarted) {
        requested.put(subscription.tag(), subscription);
        Consume consume = new Consume(
                subscription.queue(),
                subscription.tag(),
                Acknowledgements.isAutomatic(subscription.track()),
                false,
                arguments);
        requests.ask(consume, receipt, () -> {
            running.put(subscription.tag(), subscription);
            onStarted.run();
        });
    }

    private void requireRoom() {
        if (requested.size() >= MAX_SUBSCRIPTIONS) {
            throw new StompException("Too many subscriptions", "a connection may have " + MAX_SUBSCRIPTIONS);
        }
    }

    /** As RabbitMQ's tools show it. */
    private static String tagOf(Frame frame) {
        String id = frame.get("id");
        if (id == null) {
            return "Q_" + frame.require("destination");
        }
        requireShort("id", id);
        if (frame.verb() == Frame.Verb.SUBSCRIBE && id.startsWith(TEMP_QUEUE)) {
            throw StompException.invalidHeader("id", "may not start with " + TEMP_QUEUE);
        }
        return "T_" + id;
    }

    private static void requireShort(String header, String id) {
        if (id.length() > MAX_ID_LENGTH) {
            throw StompException.invalidHeader(header, "is longer than " + MAX_ID_LENGTH + " characters");
        }
    }

    /** It is checked here, so that a bad one leaves no queue behind. */
    private static Fields selector(Frame frame) {
        String text = frame.get("selector", frame.get(Selector.ARGUMENT, ""));
        try {
            return text.isBlank()
                    ? Fields.EMPTY
                    : Fields.EMPTY.with(
                            Selector.ARGUMENT, Value.of(Selector.parse(text).text()));
        } catch (MalformedException e) {
            throw new StompException("Invalid selector", String.valueOf(e.getMessage()));
        }
    }

    private static Fields consumerArguments(Frame frame) {
        Fields arguments = Fields.EMPTY;
        for (String name : List.of("x-priority", "x-consumer-timeout")) {
            if (frame.get(name) != null) {
                arguments = arguments.with(name, Value.of(frame.number(name, Integer.MIN_VALUE, Integer.MAX_VALUE, 0)));
            }
        }
        String offset = frame.get(STREAM_OFFSET);
        return offset == null ? arguments : arguments.with(STREAM_OFFSET, position(offset));
    }

    /** A word, offset=N or timestamp=SECONDS. */
    private static Value position(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length == 2 && (parts[0].equals("offset") || parts[0].equals("timestamp"))) {
            return new Value.Scalar(
                    parts[0].equals("offset") ? Value.Type.INT64 : Value.Type.TIMESTAMP,
                    Frame.number(STREAM_OFFSET, parts[1], 0, Long.MAX_VALUE));
        }
        return Value.of(text);
    }
}
