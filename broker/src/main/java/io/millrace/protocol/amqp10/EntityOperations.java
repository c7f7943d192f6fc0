package io.millrace.protocol.amqp10;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.queue.Repair;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Neutral;
import io.millrace.node.Admission;
import io.millrace.node.browse.Browser;
import io.millrace.node.browse.Filter;
import io.millrace.node.browse.Sighting;
import io.millrace.protocol.shared.Destination;
import java.util.Date;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** What Service Bus's clients ask of a queue's own node, {@code NAME/$management}. */
final class EntityOperations implements Service {
    static final String SUFFIX = "/$management";

    private static final int MAX_ITEMS = 1_000;
    private static final long MAX_PEEK_BYTES = 256 << 10;

    private final Endpoint link;
    private final Conversation conversation;
    private final String address;

    EntityOperations(Endpoint link, String nodeAddress) {
        this.link = link;
        this.conversation = link.conversation;
        this.address = nodeAddress.substring(0, nodeAddress.length() - SUFFIX.length());
    }

    @Override
    public CompletableFuture<Response> answer(ServiceRequest request) {
        String operation = String.valueOf(request.applicationProperties().get("operation"));
        CompletableFuture<Map<String, Object>> body = switch (operation) {
            case "com.microsoft:schedule-message" -> schedule(request.items("messages", Map.class, MAX_ITEMS));
            case "com.microsoft:cancel-scheduled-message" ->
                cancel(request.items("sequence-numbers", Long.class, MAX_ITEMS));
            case "com.microsoft:peek-message" -> peek(request);
            case "com.microsoft:renew-lock" -> renew(request.items("lock-tokens", UUID.class, MAX_ITEMS));
            case "com.microsoft:renew-session-lock" ->
                completedFuture(Map.of(
                        "expiration", Codec.timestamp(conversation.link().wallMillis() + ServiceBus.OPEN_LOCK_MILLIS)));
            // Clients fall back on this when the link of a delivery has ended, which has sent its message back.
            case "com.microsoft:update-disposition" -> throw lockLost();
            default -> throw Condition.NOT_IMPLEMENTED.because("the operation '" + operation + "' is not supported");
        };
        return body.thenApply(
                result -> new Response(null, Map.of("statusCode", 200, "statusDescription", "OK"), result));
    }

    @Override
    public Response refuse(AmqpException why) {
        int status = switch (why.condition()) {
            case NOT_FOUND -> 404;
            case UNAUTHORIZED -> 401;
            case LOCK_LOST -> 410;
            case NOT_IMPLEMENTED -> 501;
            default -> 400;
        };
        return new Response(
                null,
                Map.of(
                        "statusCode",
                        status,
                        "statusDescription",
                        why.text(),
                        "errorCondition",
                        Symbol.valueOf(why.condition().symbol)),
                null);
    }

    static AmqpException lockLost() {
        return Condition.LOCK_LOST.because("the lock has ended, and the message has gone back to its queue");
    }

    private CompletableFuture<Map<String, Object>> schedule(List<?> entries) {
        if (conversation.link().admission() == Admission.LOW_ON_DISK) {
            throw Condition.LIMIT_EXCEEDED.because("the broker is low on disk");
        }
        String queue = queue();
        Routes routes = new Routes(link);
        Envelopes envelopes = new Envelopes(conversation, routes);
        return routes.open(address, NodeType.UNSTATED)
                .thenCompose(found -> conversation.call(new Enqueue(entries.stream()
                        .map(entry ->
                                new Enqueue.Item(queue, toSchedule(envelopes, ((Map<?, ?>) entry).get("message"))))
                        .toList())))
                .thenApply(result -> Map.of(
                        "sequence-numbers",
                        result.placements().stream()
                                .mapToLong(EntityOperations::numberOf)
                                .toArray()));
    }

    /** It gets the lowest priority, since a sequence number names a message only within one. */
    private Message toSchedule(Envelopes envelopes, @Nullable Object encoded) {
        if (!(encoded instanceof Binary binary) || binary.getLength() == 0) {
            throw Condition.INVALID_FIELD.because("each entry of 'messages' needs a 'message'");
        }
        Message message = envelopes.read(binary.asByteArray(), 0).message();
        Envelope given = message.envelope();
        if (given.delay().lengthAt(conversation.link().wallMillis()) > Delay.MAX_MILLIS) {
            throw Condition.PRECONDITION_FAILED.because("a message may be delayed by a year at most");
        }
        return new Message(
                new Envelope(given.format(), given.address(), 0, given.ttlMillis(), given.properties())
                        .withDelay(given.delay()),
                message.body());
    }

    /** A number that names no scheduled message is passed over. */
    private CompletableFuture<Map<String, Object>> cancel(List<Long> numbers) {
        String queue = queue();
        CompletableFuture<?> last = link.ask(new Barrier());
        for (long number : numbers) {
            Ref ref = ServiceBus.toRef(number);
            last = last.thenCompose(before -> conversation.browse(queue, browser -> browser.find(ref, 0)))
                    .thenCompose(found -> number > 0
                                    && found.isPresent()
                                    && found.get().message().envelope().delay().isSet()
                            ? conversation
                                    .call(new Repair(
                                            queue, Repair.ANY_QUEUE, Repair.Action.DELETE, "", List.of(ref), false))
                                    .thenApply(result -> true)
                            : Endpoint.done());
        }
        return last.thenApply(done -> Map.of());
    }

    private CompletableFuture<Map<String, Object>> peek(ServiceRequest request) {
        String queue = queue();
        String session = request.optional("session-id", String.class);
        Ref from = ServiceBus.toRef(
                request.required("from-sequence-number", Number.class).longValue());
        int count = Math.max(
                1,
                Math.min(
                        MAX_ITEMS,
                        request.required("message-count", Number.class).intValue()));
        Filter all = Filter.of(EnumSet.of(MessageState.READY, MessageState.IN_FLIGHT, MessageState.DELAYED));
        Filter narrowed =
                session == null ? all : new Filter(all.states(), "", Map.of(Neutral.GROUP, session), "", all.cause());
        Browser.Size size = new Browser.Size(count, MAX_PEEK_BYTES, Integer.MAX_VALUE);
        return link.ask(new Barrier())
                .thenCompose(current -> conversation.browse(
                        queue, browser -> browser.search(narrowed, new Browser.Scope(from, from.lane(), 0), size)))
                .thenApply(page -> Map.of(
                        "messages",
                        page.messages().stream().map(EntityOperations::peeked).toList()));
    }

    private CompletableFuture<Map<String, Object>> renew(List<UUID> tokens) {
        List<CompletableFuture<Long>> ends = tokens.stream()
                .map(token -> conversation.endpoint(ServiceBus.linkOf(token)) instanceof Receiver receiver
                                && receiver.isAttached()
                        ? receiver.renew(ServiceBus.leaseOf(token))
                        : CompletableFuture.<Long>failedFuture(lockLost()))
                .toList();
        return CompletableFuture.allOf(ends.toArray(CompletableFuture[]::new))
                .thenApply(all -> Map.of(
                        "expirations",
                        ends.stream().map(end -> Codec.timestamp(end.join())).toArray(Date[]::new)));
    }

    private String queue() {
        Destination destination = Nodes.resolve(address, NodeType.UNSTATED);
        if (destination.isExchange()) {
            throw Condition.NOT_IMPLEMENTED.because("this operation is supported only on a queue");
        }
        return destination.name();
    }

    private static Map<String, Binary> peeked(Sighting sighting) {
        Fields annotations =
                ServiceBus.annotations(sighting.ref().offset(), "x-opt-enqueued-time", sighting.timeMillis());
        return Map.of(
                "message",
                new Binary(Browsing.render(
                        sighting, annotations, ServiceBus.spareId(sighting.ref().offset()))));
    }

    private static long numberOf(Enqueue.Placement placement) {
        return switch (placement.fate()) {
            case STORED, REPEAT -> ServiceBus.sequenceNumber(placement.offset());
            case NO_QUEUE -> throw Condition.NOT_FOUND.because("there is no such queue");
            case FULL -> throw Condition.LIMIT_EXCEEDED.because("the queue is full");
        };
    }
}
