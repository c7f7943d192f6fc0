package io.millrace.message.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import java.math.BigInteger;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Maps SQS's and SNS's properties to the neutral view and back. They have only attributes, so the rest travels as these. */
public final class AwsMapping {
    public static final String TRACE = "AWSTraceHeader";

    private static final String ID = "message-id";
    private static final String CONTENT_TYPE = "content-type";
    private static final String CORRELATION_ID = "correlation-id";
    private static final String REPLY_TO = "reply-to";
    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");

    private AwsMapping() {}

    public static Neutral toNeutral(AwsProperties properties) {
        Map<String, Value> headers = new LinkedHashMap<>();
        properties.attributes().forEach((name, attribute) -> headers.put(name, toValue(attribute)));
        putText(headers, Neutral.GROUP, properties.group());
        putText(headers, Neutral.DEDUPLICATION_ID, properties.deduplicationId());
        putText(headers, TRACE, properties.trace());
        String givenId = text(headers.get(ID));
        return new Neutral(
                givenId != null ? givenId : properties.id().toString(),
                text(headers.get(CONTENT_TYPE)),
                text(headers.get(CORRELATION_ID)),
                text(headers.get(REPLY_TO)),
                properties.sentMillis(),
                new Fields(headers));
    }

    /**
     * The properties of a message of any format.
     *
     * @param placeId gives the id, unless its sender gave it a UUID
     */
    public static AwsProperties of(Envelope envelope, long arrivalMillis, Supplier<UUID> placeId) {
        if (envelope.format() == Format.AWS) {
            return AwsProperties.decode(envelope.properties());
        }
        Neutral sent = envelope.sent();
        Map<String, Value> headers = new LinkedHashMap<>(sent.headers().entries());
        headers.putAll(envelope.notes().entries());
        String id = sent.id();
        boolean isUuid = id != null && UUID_TEXT.matcher(id).matches();
        putText(headers, ID, isUuid ? null : id);
        putText(headers, CONTENT_TYPE, sent.contentType());
        putText(headers, CORRELATION_ID, sent.correlationId());
        putText(headers, REPLY_TO, sent.replyTo());
        SortedMap<String, Attribute> attributes = new TreeMap<>();
        headers.forEach((name, value) -> {
            if (value.type() != Value.Type.NULL && !name.isEmpty() && AwsText.isAllowed(name)) {
                attributes.put(name, toAttribute(value));
            }
        });
        return new AwsProperties(
                id != null && isUuid ? UUID.fromString(id) : placeId.get(),
                arrivalMillis,
                attributes,
                allowedText(sent.group()),
                allowedText(Neutral.bytesOf(headers.get(Neutral.DEDUPLICATION_ID))),
                allowedText(Neutral.bytesOf(headers.get(TRACE))));
    }

    /** A number that is not a plain integer stays text, which loses no digit. */
    private static Value toValue(Attribute attribute) {
        if (attribute.isNumber() && PLAIN_INTEGER.matcher(attribute.text()).matches()) {
            BigInteger number = new BigInteger(attribute.text());
            if (number.bitLength() < Long.SIZE) {
                return Value.of(number.longValue());
            }
        }
        return new Value.Octets(attribute.isBinary() ? Value.Type.BYTES : Value.Type.TEXT, attribute.value());
    }

    private static Attribute toAttribute(Value value) {
        byte[] bytes = requireNonNull(Neutral.bytesOf(value));
        if (value.type() == Value.Type.BYTES || !AwsText.isAllowed(bytes)) {
            return new Attribute(Attribute.BINARY, bytes);
        }
        // Neither a boolean, nor NaN, nor an infinity ends in a digit.
        boolean isNumber = value instanceof Value.Scalar && Character.isDigit(bytes[bytes.length - 1]);
        return new Attribute(isNumber ? Attribute.NUMBER : Attribute.STRING, bytes);
    }

    private static @Nullable String allowedText(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        return AwsText.isAllowed(bytes)
                ? new String(bytes, UTF_8)
                : Base64.getEncoder().encodeToString(bytes);
    }

    private static @Nullable String text(@Nullable Value value) {
        return value != null && value.type() == Value.Type.TEXT ? value.toString() : null;
    }

    private static void putText(Map<String, Value> headers, String name, @Nullable String text) {
        if (text != null) {
            headers.put(name, Value.of(text));
        }
    }
}
