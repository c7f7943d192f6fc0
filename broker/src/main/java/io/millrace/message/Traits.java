package io.millrace.message;

import org.jspecify.annotations.Nullable;

/**
 * The properties that only some protocols have, and {@link Neutral} therefore lacks.
 *
 * @param priority -1 if the envelope's counts
 */
public record Traits(
        @Nullable String type,
        boolean durable,
        int priority,
        @Nullable String userId,
        @Nullable String appId,
        @Nullable String contentEncoding) {
    public static final Traits NONE = new Traits(null, true, -1, null, null, null);
}
