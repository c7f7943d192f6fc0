package io.millrace.engine.stream;

import io.millrace.engine.core.Arguments;
import io.millrace.message.Value;

/**
 * Where a reader starts in each partition, as {@code x-stream-offset} says.
 *
 * @param value an offset, or a time in milliseconds
 */
public record Position(Kind kind, long value) {
    public static final String ARGUMENT = "x-stream-offset";

    public enum Kind {
        OFFSET,
        /** The last batch that was appended. */
        LAST,
        TIME
    }

    /** Without the argument, it starts with the next record. */
    public static Position of(Arguments arguments, long nowMillis) {
        Value value = arguments.fields().get(ARGUMENT);
        if (value instanceof Value.Scalar scalar && scalar.type() == Value.Type.TIMESTAMP) {
            return new Position(Kind.TIME, Math.max(0, Math.min(scalar.bits(), Long.MAX_VALUE / 1000)) * 1000);
        }
        if (value != null && value.type() != Value.Type.TEXT) {
            return new Position(Kind.OFFSET, arguments.integer(ARGUMENT, 0, Long.MAX_VALUE, 0));
        }
        return switch (value == null ? "next" : value.toString()) {
            case "first" -> new Position(Kind.OFFSET, 0);
            case "last" -> new Position(Kind.LAST, 0);
            case "next" -> new Position(Kind.OFFSET, Long.MAX_VALUE);
            default -> new Position(Kind.TIME, Math.max(0, nowMillis - arguments.interval(ARGUMENT, 0)));
        };
    }

    long offsetIn(Partition partition) {
        long end = partition.stableEnd();
        return switch (kind) {
            case OFFSET -> Math.min(value, end);
            case LAST ->
                end == partition.start() ? end : partition.find(end - 1).offset();
            case TIME -> partition.skipBefore(value, 0);
        };
    }
}
