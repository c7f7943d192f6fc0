package io.millrace.protocol.aws;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.node.Authenticator;
import io.millrace.node.LinkLostException;
import io.millrace.protocol.aws.kinesis.Kinesis;
import io.millrace.protocol.aws.sns.Confirmations;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a request's protocol, service and action, and words its outcome. */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final AsciiString TARGET = AsciiString.cached("x-amz-target");

    /** Parsing more takes milliseconds, for which the event loop's other sockets would wait. */
    private static final int MAX_BYTES_ON_LOOP = 1 << 20;

    private final AwsSettings settings;
    private final Senders senders;
    private final List<Service> services;
    private final JsonCodec json10 = JsonCodec.json(JsonCodec.JSON_1_0);
    private final JsonCodec json11 = JsonCodec.json(JsonCodec.JSON_1_1);
    private final JsonCodec cbor = JsonCodec.cbor();
    private final QueryCodec query = new QueryCodec();

    Dispatcher(AwsSettings settings, Authenticator authenticator, List<Service> services) {
        this.senders = new Senders(settings, authenticator);
        this.settings = settings;
        this.services = services;
    }

    static boolean isForKinesis(HttpRequest head) {
        return head.headers().get(TARGET, "").startsWith(Kinesis.TARGET);
    }

    /** The future completes on the connection's thread, and an error is a response too. */
    CompletableFuture<FullHttpResponse> answer(AwsConnection connection, HttpRequest head, byte[] body) {
        return connection
                .logIn(() -> {
                    requireAcceptable(head);
                    Input link = confirmationLink(head, body);
                    return link != null
                            ? senders.authenticator()
                                    .current()
                                    .thenCompose(caughtUp -> Confirmations.admit(connection.node(), settings, link))
                            : senders.identify(head, body, connection.details(), connection.isSecure());
                })
                .thenCompose(user -> route(connection, head, body))
                .exceptionally(failure -> refuse(connection, head, null, failure));
    }

    /** Gives the refusal, if the head alone shows that its sender is nobody. The future completes on any thread. */
    CompletableFuture<Optional<AwsException>> screen(AwsConnection connection, HttpRequest head) {
        return CompletableFuture.completedFuture(head)
                .thenCompose(same -> senders.screen(head, connection.details(), connection.isSecure()))
                .handle((passed, failure) -> Optional.ofNullable(failure).map(cause -> errorOf(null, cause)));
    }

    private CompletableFuture<FullHttpResponse> route(AwsConnection connection, HttpRequest head, byte[] body) {
        Service service = null;
        try {
            String target = head.headers().get(TARGET);
            if (target != null) {
                service = byTarget(target);
                String action = target.substring(target.indexOf('.') + 1);
                JsonCodec codec = jsonCodec(head);
                Service named = service;
                return body.length <= MAX_BYTES_ON_LOOP
                        ? serve(connection, head, named, action, codec.read(body))
                        : connection
                                .compute(() -> codec.read(body))
                                .thenCompose(input -> serve(connection, head, named, action, input))
                                .exceptionally(failure -> refuse(connection, head, named, failure));
            }
            int mark = head.uri().indexOf('?');
            Input input = query.read(mark < 0 ? "" : head.uri().substring(mark + 1), body);
            String action = input.text("Action");
            if (action == null) {
                throw new AwsException(400, "MissingAction", "The request has neither Action nor X-Amz-Target.");
            }
            service = byQuery(head, input.text("Version"), action);
            return serve(connection, head, service, action, input);
        } catch (RuntimeException e) {
            return CompletableFuture.completedFuture(refuse(connection, head, service, e));
        }
    }

    FullHttpResponse refuse(
            AwsConnection connection, @Nullable HttpRequest head, @Nullable Service service, Throwable failure) {
        return codec(head).failure(service, Ids.random().toString(), errorOf(service, failure), connection.buffer());
    }

    private CompletableFuture<FullHttpResponse> serve(
            AwsConnection connection, HttpRequest head, Service service, String name, Input input) {
        Service.Action action = service.actions().get(name);
        if (action == null) {
            throw invalidAction(name);
        }
        return action.serve(new AwsRequest(settings, connection, head, input)).handle((result, failure) -> {
            if (failure != null) {
                return refuse(connection, head, service, failure);
            }
            ByteBuf body = connection.buffer();
            try {
                return codec(head).success(service, name, Ids.random().toString(), result, body);
            } catch (RuntimeException e) {
                body.release();
                return refuse(connection, head, service, e);
            }
        });
    }

    private @Nullable Input confirmationLink(HttpRequest head, byte[] body) {
        int mark = head.uri().indexOf('?');
        if (mark < 0 || body.length > 0 || head.headers().contains(TARGET)) {
            return null;
        }
        Input input = query.read(head.uri().substring(mark + 1), body);
        return Confirmations.isLink(input) ? input : null;
    }

    private Codec codec(@Nullable HttpRequest head) {
        return head != null && head.headers().contains(TARGET) ? jsonCodec(head) : query;
    }

    private JsonCodec jsonCodec(HttpRequest head) {
        if (!isForKinesis(head)) {
            return json10;
        }
        return head.headers().get(HttpHeaderNames.CONTENT_TYPE, "").startsWith(JsonCodec.CBOR.toString())
                ? cbor
                : json11;
    }

    private Service byTarget(String target) {
        for (Service service : services) {
            if (service.jsonTarget() != null && target.startsWith(service.jsonTarget())) {
                return service;
            }
        }
        throw new AwsException(
                400, "InvalidAction", "UnknownOperationException", "The operation " + target + " is not served here.");
    }

    /** By the version of its API, else by the scope of its signature, else by who has such an action. */
    private Service byQuery(HttpRequest head, @Nullable String version, String action) {
        String signature = head.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        return find(service -> service.version().equals(version))
                .or(() -> find(service -> signature.contains("/" + service.name() + "/aws4_request")))
                .or(() -> find(service -> service.actions().containsKey(action)))
                .orElseThrow(() -> invalidAction(action));
    }

    private Optional<Service> find(Predicate<Service> test) {
        return services.stream().filter(Service::speaksQuery).filter(test).findFirst();
    }

    private static void requireAcceptable(HttpRequest head) {
        if (!head.method().equals(HttpMethod.POST) && !head.method().equals(HttpMethod.GET)) {
            throw new AwsException(405, "MethodNotAllowed", "Only GET and POST are served.");
        }
    }

    private static AwsException invalidAction(String action) {
        return new AwsException(400, "InvalidAction", "The action " + action + " is not valid for this endpoint.");
    }

    private static AwsException errorOf(@Nullable Service service, Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof AwsException error) {
            return error;
        }
        if (cause instanceof RefusedException refused && refused.refusal().reason() == Refusal.Reason.ACCESS_REFUSED) {
            return AwsException.denied(refused.refusal().text());
        }
        if (cause instanceof RefusedException refused && service != null) {
            return service.errorOf().apply(refused.refusal());
        }
        if (cause instanceof LinkLostException) {
            return AwsException.unavailable("the node is stopping, or is cut off from its cluster");
        }
        LOG.error("A request on the AWS port failed", cause);
        return new AwsException(500, "InternalFailure", "The request failed; the server's log has the cause.");
    }
}
