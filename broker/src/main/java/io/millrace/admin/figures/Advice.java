package io.millrace.admin.figures;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many consumers a queue needs. What cannot be told is null.
 *
 * @param scaleTo for an autoscaler: those needed, or else as many as it has, and at least one if there is work
 * @param expectedWaitMillis with the consumers that it has; the time to drain likewise
 * @param backlog the messages that no worker has begun, those in prefetch buffers included
 */
public record Advice(
        Verdict verdict,
        List<String> text,
        long targetWaitMillis,
        long consumers,
        @JsonSetter(nulls = Nulls.SET) @Nullable Integer consumersNeeded,
        long scaleTo,
        @JsonSetter(nulls = Nulls.SET) @Nullable Double expectedWaitMillis,
        @JsonSetter(nulls = Nulls.SET) @Nullable Long drainMillis,
        long backlog,
        double arrivalRate,
        @JsonSetter(nulls = Nulls.SET) @Nullable Double serviceMillis) {

    public enum Verdict {
        ENOUGH,
        TOO_FEW,
        TOO_MANY,
        NO_CONSUMERS,
        THIN_DATA,
        IDLE,
        PAUSED
    }
}
