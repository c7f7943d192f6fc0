package io.millrace.bench;

import java.net.URI;

/** A server of SQS's JSON protocol that takes unsigned requests. */
record SqsEndpoint(URI uri) implements Endpoint {
    @Override
    public String toString() {
        return uri.getAuthority();
    }
}
