package io.millrace.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A message's properties as every protocol can take them. Each protocol maps its own to and from these.
 *
 * @param timestampMillis when its sender says that it was made, or -1
 */
public record Neutral(
        @Nullable String id,
        @Nullable String contentType,
        @Nullable String correlationId,
        @Nullable String replyTo,
        long timestampMillis,
        Fields headers) {
    /** The header that holds a record's key. */
    public static final String KEY = "x-key";

    /** Present on a record whose value is null, rather than empty. */
    public static final String NULL_BODY = "x-null-body";

    public static final String GROUP = "x-group-id";
    public static final String DEDUPLICATION_ID = "x-dedup-id";

    public static final Neutral EMPTY = new Neutral(null, null, null, null, -1, Fields.EMPTY);

    /** A header's value for a protocol that has only bytes: text and bytes as they are, all else as text. */
    public static byte @Nullable [] bytesOf(@Nullable Value value) {
        if (value == null || value.type() == Value.Type.NULL) {
            return null;
        }
        return value instanceof Value.Octets octets
                ? octets.bytes()
                : value.toString().getBytes(UTF_8);
    }

    public byte @Nullable [] key() {
        return bytesOf(headers.get(KEY));
    }

    /** What it keeps its order with: its group, or else its key. */
    public byte @Nullable [] group() {
        byte[] group = bytesOf(headers.get(GROUP));
        return group != null ? group : key();
    }

    /** What a repeat of it is known by. */
    public byte @Nullable [] deduplicationId() {
        byte[] given = bytesOf(headers.get(DEDUPLICATION_ID));
        return given != null || id == null ? given : id.getBytes(UTF_8);
    }

    public Neutral withHeaders(Fields others) {
        return new Neutral(id, contentType, correlationId, replyTo, timestampMillis, others);
    }

    /** As the properties of {@link Format#NEUTRAL}. */
    public byte[] encode() {
        Encoder out = new Encoder();
        for (String text : Arrays.asList(id, contentType, correlationId, replyTo)) {
            out.flag(text != null);
            if (text != null) {
                out.text(text);
            }
        }
        headers.write(out.signed(timestampMillis));
        return out.toArray();
    }

    static Neutral decode(byte[] properties) {
        Decoder in = new Decoder(properties);
        return new Neutral(optional(in), optional(in), optional(in), optional(in), in.signed(), Fields.read(in));
    }

    private static @Nullable String optional(Decoder in) {
        return in.flag() ? in.text() : null;
    }
}
