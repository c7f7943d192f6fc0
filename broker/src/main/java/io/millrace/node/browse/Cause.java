package io.millrace.node.browse;

import io.millrace.engine.command.AttachError;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Why a message has failed. A part that it lacks is empty.
 *
 * @param reason why it was last dead-lettered, or caught by a catch-all queue
 * @param source the queue in which it last died
 */
public record Cause(String reason, String source, String error) {
    /** Ours, and those of frameworks that move a failed message by themselves. */
    private static final List<String> ERROR_HEADERS = List.of(
            Death.ERROR_HEADER,
            "x-exception-message",
            "kafka_dlt-exception-message",
            "MT-Fault-Message",
            "NServiceBus.ExceptionInfo.Message",
            "__connect.errors.exception.message");

    private static final int MAX_KIND_LENGTH = 200;
    private static final Pattern VARYING = Pattern.compile(
            "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\b(?=[a-fA-F]*+\\d)\\p{XDigit}{8,}+\\b|\\d++");

    /**
     * That of one message.
     *
     * @param headers as a receiver sees them
     */
    public static Cause of(Sighting sighting, Fields headers) {
        Envelope envelope = sighting.message().envelope();
        String error = sighting.error().isEmpty()
                ? ERROR_HEADERS.stream()
                        .map(name -> text(headers.get(name)))
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse("")
                : sighting.error();
        if (envelope.deaths().isEmpty()) {
            return new Cause(text(envelope.notes().get(Death.CATCH_HEADER)), "", AttachError.cut(error));
        }
        return new Cause(
                text(headers.get("x-last-death-reason")),
                envelope.deaths().get(0).queue(),
                AttachError.cut(error));
    }

    public boolean isEmpty() {
        return reason.isEmpty() && error.isEmpty();
    }

    /** What it has in common with its like: the first line of its error, with a {@code #} for each number and id. */
    public Cause kind() {
        String line = error.strip().lines().findFirst().orElse("");
        String start = line.length() <= MAX_KIND_LENGTH
                ? line
                : line.substring(0, line.offsetByCodePoints(MAX_KIND_LENGTH + 1, -1));
        return new Cause(reason, source, VARYING.matcher(start).replaceAll("#"));
    }

    private static String text(@Nullable Value value) {
        return value == null || value.type() == Value.Type.NULL ? "" : value.toString();
    }
}
