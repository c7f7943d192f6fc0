package io.millrace.protocol.stomp;

import io.millrace.engine.command.Refusal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client is told in an {@code ERROR} frame. */
final class StompException extends RuntimeException {
    private final transient Map<String, String> headers = new LinkedHashMap<>();

    StompException(String title, String detail) {
        super(detail, null, false, false);
        headers.put("message", title);
    }

    /** RabbitMQ's clients know a refusal by the name of its reason, such as {@code not_found}. */
    static StompException of(Refusal refusal) {
        Refusal.Reason reason =
                refusal.reason() == Refusal.Reason.IN_EXCLUSIVE_USE ? Refusal.Reason.ACCESS_REFUSED : refusal.reason();
        return new StompException(reason.name().toLowerCase(Locale.ROOT), refusal.text());
    }

    static StompException invalidHeader(String name, String fault) {
        return new StompException("Invalid header", "the header '" + name + "' " + fault);
    }

    StompException with(String header, @Nullable String value) {
        if (value != null) {
            headers.put(header, value);
        }
        return this;
    }

    Map<String, String> headers() {
        return headers;
    }

    String detail() {
        return String.valueOf(getMessage());
    }
}
