package io.millrace.bench;

import java.net.URI;

/** A Kafka bootstrap server. */
record KafkaEndpoint(String host, int port) implements Endpoint {
    private static final int USUAL_PORT = 9092;

    static KafkaEndpoint at(URI uri) {
        return new KafkaEndpoint(uri.getHost(), uri.getPort() < 0 ? USUAL_PORT : uri.getPort());
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
