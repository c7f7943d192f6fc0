package io.millrace.cli;

import io.millrace.codec.PathSegment;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The query of a URL. */
final class Query {
    private final StringJoiner parts = new StringJoiner("&", "?", "").setEmptyValue("");

    /** Null is left out. */
    Query with(String name, @Nullable Object value) {
        if (value != null) {
            parts.add(name + "=" + PathSegment.escape(value.toString()));
        }
        return this;
    }

    @Override
    public String toString() {
        return parts.toString();
    }
}
