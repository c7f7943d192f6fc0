package io.millrace.protocol;

import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client of one protocol, which sends the sample message in the best types that it has, and reads it back. */
interface Speaker extends AutoCloseable {
    String BODY = "{\"order\":17}";
    String TEXT = "grüße";
    long INTEGER = 42;
    boolean FLAG = true;
    double DECIMAL = 2.5;
    String BYTES = "ff00";
    String ID = "order-17";
    String CORRELATION = "request-3";
    String CONTENT_TYPE = "application/json";

    /** What it can send to, or read from. */
    enum Kind {
        QUEUE,
        STREAM,
        EXCHANGE
    }

    /** A header is a String, a Number, a Boolean or a byte[], as near as the protocol has it. */
    record Heard(
            String body,
            Map<String, ?> headers,
            @Nullable Object id,
            @Nullable Object correlation,
            @Nullable Object contentType) {
        /** For a protocol in which the properties are headers too. */
        Heard(String body, Map<String, ?> headers) {
            this(body, headers, headers.get("message-id"), headers.get("correlation-id"), headers.get("content-type"));
        }
    }

    static byte[] bytes() {
        return HexFormat.of().parseHex(BYTES);
    }

    /** Null if any kind will do. */
    @Nullable
    Kind sendsTo();

    Kind readsFrom();

    void send(String name) throws Exception;

    Heard receive(String name) throws Exception;

    @Override
    void close() throws IOException;
}
