package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The query of a URL. */
final class Query {
    private final StringJoiner parts = new StringJoiner("&", "?", "").setEmptyValue("");

    /** A name as one segment of a path. */
    static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Null is left out. */
    Query with(String name, @Nullable Object value) {
        if (value != null) {
            parts.add(name + "=" + segment(value.toString()));
        }
        return this;
    }

    @Override
    public String toString() {
        return parts.toString();
    }
}
