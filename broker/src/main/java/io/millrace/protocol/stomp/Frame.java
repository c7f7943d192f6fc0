package io.millrace.protocol.stomp;

import io.millrace.protocol.shared.Destination;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client's frame without its body. Of a repeated header the first counts. */
record Frame(Verb verb, Map<String, String> headers) {
    enum Verb {
        CONNECT,
        STOMP,
        SEND,
        SUBSCRIBE,
        UNSUBSCRIBE,
        ACK,
        NACK,
        BEGIN,
        COMMIT,
        ABORT,
        DISCONNECT;

        boolean connects() {
            return this == CONNECT || this == STOMP;
        }
    }

    @Nullable
    String get(String name) {
        return headers.get(name);
    }

    String get(String name, String otherwise) {
        return headers.getOrDefault(name, otherwise);
    }

    String require(String name) {
        String value = get(name);
        if (value == null) {
            throw new StompException("Missing header", verb + " must include the header '" + name + "'");
        }
        return value;
    }

    @Nullable
    String receipt() {
        return get("receipt");
    }

    boolean flag(String name, boolean otherwise) {
        String value = get(name, String.valueOf(otherwise)).strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw StompException.invalidHeader(name, "must be true or false");
        }
        return Boolean.parseBoolean(value);
    }

    long number(String name, long min, long max, long otherwise) {
        String value = get(name);
        return value == null ? otherwise : number(name, value, min, max);
    }

    static long number(String name, String text, long min, long max) {
        long number;
        try {
            number = Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw StompException.invalidHeader(name, "must be a whole number");
        }
        if (number < min || number > max) {
            throw StompException.invalidHeader(name, "must be from " + min + " to " + max);
        }
        return number;
    }

    Destination destination() {
        String address = require("destination");
        Destination destination;
        try {
            destination = Destination.parse(address);
        } catch (IllegalArgumentException e) {
            throw new StompException(
                    "Invalid destination", "'" + address + "' is not a valid destination: " + e.getMessage());
        }
        if (destination == null) {
            throw new StompException(
                    "Unknown destination",
                    "'" + address
                            + "' is not a valid destination. Valid destination types are: /queue, /topic, /exchange, /amq/queue, /reply-queue");
        }
        if (destination.kind() == Destination.Kind.TEMP_QUEUE) {
            throw new StompException("Invalid destination", "'" + address + "' is valid only as a reply-to");
        }
        return destination;
    }
}
