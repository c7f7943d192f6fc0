package io.millrace.admin;

import io.millrace.engine.command.Refusal;
import io.netty.handler.codec.http.HttpResponseStatus;

/** Ends a request with an error, whose reason the client is told. */
public final class HttpRefusal extends RuntimeException {
    private final transient Response response;

    public HttpRefusal(HttpResponseStatus status, String reason) {
        this(Response.error(status, reason));
    }

    public HttpRefusal(Response response) {
        super(response.status().toString(), null, false, false);
        this.response = response;
    }

    public Response response() {
        return response;
    }

    /** For a user who is known, and may not do this. The status and the spelling are RabbitMQ's. */
    public static HttpRefusal notAuthorised(String reason) {
        return new HttpRefusal(Response.json(
                HttpResponseStatus.UNAUTHORIZED,
                "{\"error\":\"not_authorised\",\"reason\":" + Response.quote(reason) + "}"));
    }

    public static HttpRefusal of(Refusal refusal) {
        return switch (refusal.reason()) {
            case ACCESS_REFUSED, GROUP_REFUSED, TRANSACTION_REFUSED -> notAuthorised(refusal.text());
            case NOT_FOUND, NOT_ALLOWED -> new HttpRefusal(HttpResponseStatus.NOT_FOUND, refusal.text());
            case PRECONDITION_FAILED, AGAINST_POLICY -> new HttpRefusal(HttpResponseStatus.BAD_REQUEST, refusal.text());
            default -> new HttpRefusal(HttpResponseStatus.CONFLICT, refusal.text());
        };
    }
}
