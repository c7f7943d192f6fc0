package io.millrace.protocol.amqp10;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The node to which Azure's clients show their tokens. None is read: a connection has the rights of its SASL login and no more. */
final class Tokens implements Service {
    static final String ADDRESS = "$cbs";

    @Override
    public CompletableFuture<Response> answer(ServiceRequest request) {
        return completedFuture(respond(202, "Accepted"));
    }

    @Override
    public Response refuse(AmqpException why) {
        return respond(400, why.text());
    }

    private static Response respond(int status, String text) {
        return new Response(null, Map.of("status-code", status, "status-description", text), null);
    }
}
