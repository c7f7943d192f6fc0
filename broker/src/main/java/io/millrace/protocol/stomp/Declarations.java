package io.millrace.protocol.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Digest;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.SetBinding;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import io.millrace.protocol.shared.Destination;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Makes the queues that destinations stand for, with the arguments that a frame's headers give. */
final class Declarations {

    private static final int MAX_REMEMBERED = 256;
    private static final List<String> TEXTS = List.of(
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-max-age",
            "x-overflow",
            "x-poison-action",
            "x-queue-type",
            "x-source-stream");
    private static final List<String> NUMBERS = List.of(
            "x-dedup-window",
            "x-default-delay",
            "x-delivery-limit",
            "x-expires",
            "x-max-length",
            "x-max-length-bytes",
            "x-max-priority",
            "x-message-ttl",
            "x-retry-delay",
            "x-retry-max-delay",
            "x-stream-max-segment-size-bytes");
    private static final List<String> FLAGS = List.of("x-ordered-groups", "x-single-active-consumer");

    private final Requests requests;

    /** How this client has declared each queue. Only its first {@code SEND} needs to carry the arguments. */
    private final Map<String, DeclareQueue> remembered = new HashMap<>(0);

    /** Declared among the commands that will reach the engine together. Any other queue may be gone by then. */
    private final Set<String> present = new HashSet<>(0);

    Declarations(Requests requests) {
        this.requests = requests;
    }

    static boolean isDurable(Frame frame) {
        return frame.flag("durable", frame.flag("persistent", false));
    }

    /** The queue of a subscription to an exchange. A durable one is found again by its destination and id. */
    static String subscriptionQueue(Frame frame) {
        String given = frame.get("x-queue-name");
        if (given == null) {
            String identity = isDurable(frame)
                    ? frame.require("destination") + "\0" + frame.require("id")
                    : UUID.randomUUID().toString();
            Digest digest = Digest.of(identity.getBytes(UTF_8));
            return "stomp-subscription-" + HexFormat.of().toHexDigits(digest.high())
                    + HexFormat.of().toHexDigits(digest.low());
        }
        if (given.isEmpty()
                || Destination.isReserved(given)
                || given.getBytes(UTF_8).length > Destination.MAX_NAME_BYTES) {
            throw StompException.invalidHeader("x-queue-name", "must have 1 to 255 bytes, and not start with 'amq.'");
        }
        return given;
    }

    void ensurePresent(Destination destination, Frame frame) {
        if (isDeclarable(destination) && !present.contains(destination.name())) {
            DeclareQueue earlier = remembered.get(destination.name());
            declare(earlier != null ? earlier : declaration(destination.name(), frame, true, arguments(frame)), frame);
        }
    }

    void onFlush() {
        present.clear();
    }

    void declare(Destination destination, Frame frame) {
        if (isDeclarable(destination)) {
            declare(declaration(destination.name(), frame, true, arguments(frame)), frame);
        }
    }

    /** Makes and binds the queue of a subscription to an exchange, and returns its name. */
    String bind(Destination exchange, Frame frame, Fields selector) {
        String name = subscriptionQueue(frame);
        Fields arguments = arguments(frame);
        Value text = selector.get(Selector.ARGUMENT);
        if (text != null && frame.get("x-queue-name") == null) {
            arguments = arguments.with(DeclareQueue.SUBSCRIPTION_SELECTOR, text);
        }
        DeclareQueue declaration = declaration(name, frame, isDurable(frame), arguments);
        // First, so that a wrong name leaves no durable queue behind.
        requests.ask(new InspectExchange(exchange.name()), frame);
        requests.ask(declaration, frame);
        requests.ask(
                new SetBinding(
                        true, exchange.name(), name, false, exchange.toAddress().key(), selector),
                frame);
        return name;
    }

    /** The end of a subscription may be that of its queue. */
    void onUnsubscribe(String queue) {
        present.remove(queue);
        remembered.computeIfPresent(queue, (name, earlier) -> earlier.autoDelete() ? null : earlier);
    }

    void forget(String queue) {
        remembered.remove(queue);
    }

    private void declare(DeclareQueue declaration, Frame frame) {
        requests.ask(declaration, frame);
        if (remembered.put(declaration.name(), declaration) == null && remembered.size() > MAX_REMEMBERED) {
            remembered.keySet().retainAll(Set.of(declaration.name()));
        }
        present.add(declaration.name());
    }

    private static boolean isDeclarable(Destination destination) {
        return destination.kind() == Destination.Kind.QUEUE && !Destination.isReserved(destination.name());
    }

    private static DeclareQueue declaration(String name, Frame frame, boolean durable, Fields arguments) {
        DeclareQueue.Access access =
                frame.flag("exclusive", !durable) ? DeclareQueue.Access.EXCLUSIVE : DeclareQueue.Access.SHARED;
        return new DeclareQueue(name, access, durable, frame.flag("auto-delete", !durable), arguments);
    }

    private static Fields arguments(Frame frame) {
        Map<String, Value> arguments = new LinkedHashMap<>();
        frame.headers().forEach((name, text) -> {
            if (TEXTS.contains(name)) {
                arguments.put(name, Value.of(text));
            } else if (NUMBERS.contains(name)) {
                arguments.put(name, Value.of(Frame.number(name, text, -1, Long.MAX_VALUE)));
            } else if (FLAGS.contains(name)) {
                arguments.put(name, Value.of(frame.flag(name, false)));
            }
        });
        return new Fields(arguments);
    }
}
