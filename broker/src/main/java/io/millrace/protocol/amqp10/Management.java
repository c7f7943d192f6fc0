package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.codec.PathSegment;
import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.shared.Destination;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's node for queues, exchanges and bindings, which takes HTTP's methods as subjects and answers with its status codes. */
final class Management implements Service {
    static final String ADDRESS = "/management";

    private static final Map<String, Object> HTTP = Map.of("http:response", "1.1");
    private static final Response NO_CONTENT = respond(204, null);
    private static final String TYPE = "x-queue-type";

    private final Endpoint link;
    private final Codec codec;

    /** What this node's replica knows of a queue. */
    private record Known(@Nullable DeclareQueue declaration, List<String> nodes) {}

    Management(Endpoint link) {
        this.link = link;
        this.codec = link.conversation.codec();
    }

    @Override
    public CompletableFuture<Response> answer(ServiceRequest request) {
        String method = String.valueOf(request.properties().getSubject());
        String target = String.valueOf(request.properties().getTo());
        int mark = target.indexOf('?');
        String[] path = (mark < 0 ? target : target.substring(0, mark)).split("/", -1);
        String segment = path.length > 2 ? path[2] : "";
        if (path.length > 2) {
            path[2] = "*";
        }
        return switch (method + " " + String.join("/", path)) {
            case "GET /queues/*" ->
                link.ask(new InspectQueue(name(segment))).thenCompose(status -> describe(200, status, null));
            case "PUT /queues/*" -> declareQueue(name(segment), request);
            case "DELETE /queues/*" ->
                link.ask(new DeleteQueue(name(segment), false, false)).thenApply(Management::count);
            case "DELETE /queues/*/messages" ->
                link.ask(new PurgeQueue(name(segment))).thenApply(Management::count);
            case "PUT /exchanges/*" -> change(exchange(name(segment), request));
            case "DELETE /exchanges/*" -> change(new DeleteExchange(name(segment), false));
            case "POST /bindings" -> change(Bindings.toAdd(request, arguments(request)));
            case "GET /bindings" -> listBindings(Bindings.parse(mark < 0 ? "" : target.substring(mark + 1), "&"));
            case "DELETE /bindings/*" -> change(Bindings.parse(segment, ";"));
            // Only a login that expires needs a new token, and a password does not.
            case "PUT /auth/*" -> completedFuture(NO_CONTENT);
            default -> throw Condition.INVALID_FIELD.because("there is no operation " + method + " " + target);
        };
    }

    @Override
    public Response refuse(AmqpException why) {
        int status = switch (why.condition()) {
            case NOT_FOUND -> 404;
            case UNAUTHORIZED -> 403;
            case PRECONDITION_FAILED -> 409;
            case INTERNAL_ERROR -> 500;
            case FORCED -> 503;
            default -> 400;
        };
        return respond(status, why.text());
    }

    static String name(String segment) {
        try {
            return Nodes.checked(PathSegment.unescape(segment));
        } catch (IllegalArgumentException e) {
            throw Condition.INVALID_FIELD.because("'" + segment + "' has a bad percent-escape");
        }
    }

    private CompletableFuture<Response> declareQueue(String name, ServiceRequest request) {
        requireUsable(name);
        if (Destination.isReserved(name)) {
            throw Condition.UNAUTHORIZED.because("queue name '" + name + "' contains reserved prefix 'amq.*'");
        }
        DeclareQueue declaration = new DeclareQueue(
                name,
                request.flag("exclusive", false) ? DeclareQueue.Access.EXCLUSIVE : DeclareQueue.Access.SHARED,
                request.flag("durable", true),
                request.flag("auto_delete", false),
                arguments(request));
        CompletableFuture<Integer> code =
                link.ask(new InspectQueue(name)).handle((status, failure) -> failure == null ? 200 : 201);
        return link.ask(declaration).thenCompose(status -> describe(code.join(), status, declaration));
    }

    private DeclareExchange exchange(String name, ServiceRequest request) {
        requireUsable(name);
        return new DeclareExchange(
                name,
                Nodes.checked(requireNonNullElse(request.optional("type", String.class), "direct")),
                request.flag("durable", true),
                request.flag("auto_delete", false),
                request.flag("internal", false),
                arguments(request));
    }

    private CompletableFuture<Response> describe(int code, Effect answer, @Nullable DeclareQueue asked) {
        Effect.QueueStatus status = (Effect.QueueStatus) answer;
        String name = status.name();
        return link.conversation
                .query(host -> new Known(
                        name.startsWith(DeclareQueue.REPLIES_PREFIX)
                                ? new DeclareQueue(name, DeclareQueue.Access.REPLIES, false, true, Fields.EMPTY)
                                : host.stream(StreamRef.named(name)) != null
                                        ? asStream(name, asked)
                                        : host.declarations().queue(name),
                        host.nodes().stream()
                                .map(node -> Opening.nodeName(node.node()))
                                .toList()))
                .thenApply(known -> respond(code, toMap(status, known)));
    }

    private Map<String, @Nullable Object> toMap(Effect.QueueStatus status, Known known) {
        DeclareQueue declaration = known.declaration();
        if (declaration == null) {
            throw Condition.NOT_FOUND.because("the queue '" + status.name() + "' has just been deleted");
        }
        Map<String, @Nullable Object> queue = new LinkedHashMap<>();
        queue.put("name", status.name());
        queue.put("vhost", Opening.virtualHost(link.conversation.opening()));
        queue.put("type", Objects.toString(declaration.arguments().get(TYPE), "classic"));
        queue.put("durable", declaration.durable());
        queue.put("auto_delete", declaration.autoDelete());
        queue.put("exclusive", declaration.access() != DeclareQueue.Access.SHARED);
        queue.put("arguments", codec.fromValue(declaration.arguments()));
        queue.put("message_count", UnsignedLong.valueOf(status.messages()));
        queue.put("consumer_count", UnsignedInteger.valueOf(status.consumers()));
        // Clients that want to be near a queue can stay: every node serves every queue.
        queue.put("leader", Opening.nodeName(link.conversation.nodeId()));
        queue.put("replicas", known.nodes().toArray(String[]::new));
        return queue;
    }

    private CompletableFuture<Response> listBindings(SetBinding like) {
        return link.ask(new Barrier())
                .thenCompose(current ->
                        link.conversation.query(host -> host.declarations().bindingsLike(like)))
                .thenApply(all -> respond(
                        200,
                        all.stream()
                                .map(arguments -> Bindings.describe(like, arguments, codec))
                                .toList()));
    }

    private CompletableFuture<Response> change(Command command) {
        return link.ask(command).thenApply(done -> NO_CONTENT);
    }

    private Fields arguments(ServiceRequest request) {
        return codec.toFields(request.optional("arguments", Map.class));
    }

    /** A stream keeps settings, not the arguments that it was declared with. */
    private static DeclareQueue asStream(String name, @Nullable DeclareQueue asked) {
        return asked != null
                ? asked
                : new DeclareQueue(
                        name, DeclareQueue.Access.SHARED, true, false, Fields.EMPTY.with(TYPE, Value.of("stream")));
    }

    private static void requireUsable(String name) {
        if (name.isEmpty() || name.contains("\n") || name.contains("\r")) {
            throw Condition.INVALID_FIELD.because("a name must not be empty, nor have a line break");
        }
    }

    private static Response count(Effect answer) {
        return respond(200, Map.of("message_count", UnsignedLong.valueOf(((Effect.Count) answer).messages())));
    }

    private static Response respond(int status, @Nullable Object body) {
        return new Response(String.valueOf(status), HTTP, body);
    }
}
