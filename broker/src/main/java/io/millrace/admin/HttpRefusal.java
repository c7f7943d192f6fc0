package io.millrace.admin;

import io.netty.handler.codec.http.HttpResponseStatus;

/** Ends a request with an error, whose reason the client is told. */
final class HttpRefusal extends RuntimeException {
    private final transient Response response;

    HttpRefusal(HttpResponseStatus status, String reason) {
        this(Response.error(status, reason));
    }

    HttpRefusal(Response response) {
        super(response.status().toString(), null, false, false);
        this.response = response;
    }

    Response response() {
        return response;
    }
}
