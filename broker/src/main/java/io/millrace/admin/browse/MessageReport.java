package io.millrace.admin.browse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.millrace.admin.Json;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Neutral;
import io.millrace.node.browse.Cause;
import io.millrace.node.browse.Sighting;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message as the API gives it. Text that it lacks is empty, and a time 0.
 *
 * @param bodyEncoding {@link #TEXT}, or {@code base64} for a body that is not UTF-8, or is full of control characters
 */
public record MessageReport(
        String ref,
        MessageState state,
        long timeMillis,
        long dueMillis,
        int returns,
        String id,
        String correlationId,
        String contentType,
        String replyTo,
        String exchange,
        String routingKey,
        int priority,
        JsonNode headers,
        int bodySize,
        String body,
        String bodyEncoding,
        boolean truncated,
        String reason,
        String source,
        String error) {
    public static final String TEXT = "text";

    private static final int CHARACTERS_PER_CONTROL = 16;

    static List<MessageReport> of(List<Sighting> sightings) {
        return sightings.stream().map(MessageReport::of).toList();
    }

    static MessageReport of(Sighting sighting) {
        Envelope envelope = sighting.message().envelope();
        Neutral properties = envelope.neutral();
        Cause cause = Cause.of(sighting, properties.headers());
        byte[] body = ((Body.InMemory) sighting.message().body()).bytes();
        boolean truncated = body.length < sighting.bodySize();
        String text = asText(body, truncated);
        return new MessageReport(
                sighting.ref().toString(),
                sighting.state(),
                sighting.timeMillis(),
                sighting.dueMillis(),
                sighting.returns(),
                orEmpty(properties.id()),
                orEmpty(properties.correlationId()),
                orEmpty(properties.contentType()),
                orEmpty(properties.replyTo()),
                envelope.address().exchange(),
                envelope.address().key(),
                envelope.priority(),
                Json.tree(properties.headers(), MessageReport::octets),
                sighting.bodySize(),
                text != null ? text : Base64.getEncoder().encodeToString(body),
                text != null ? TEXT : "base64",
                truncated,
                cause.reason(),
                cause.source(),
                cause.error());
    }

    /** Null for what is not text. One that was cut may end within a character. */
    private static @Nullable String asText(byte[] bytes, boolean wasCut) {
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean isWellFormed = !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(bytes), text, !wasCut)
                .isError();
        String decoded = text.flip().toString();
        return isWellFormed && !looksBinary(decoded) ? decoded : null;
    }

    /** In JSON a control character takes six bytes, so a body that is full of them would cost many times its size. */
    private static boolean looksBinary(String text) {
        long controls = text.chars()
                .filter(each -> each < ' ' && each != '\t' && each != '\n' && each != '\r')
                .count();
        return controls > CHARACTERS_PER_CONTROL + text.length() / CHARACTERS_PER_CONTROL || text.indexOf('\0') >= 0;
    }

    private static JsonNode octets(byte[] bytes) {
        String text = asText(bytes, false);
        return text != null ? TextNode.valueOf(text) : BinaryNode.valueOf(bytes);
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }
}
