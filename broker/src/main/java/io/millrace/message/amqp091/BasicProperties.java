package io.millrace.message.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.Neutral;
import io.millrace.message.Traits;
import io.millrace.message.Value;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view of the property flags and list of a content header. Properties that nobody asks for stay undecoded. */
public final class BasicProperties {
    private static final int CONTENT_TYPE = 0;
    private static final int CONTENT_ENCODING = 1;
    private static final int HEADERS = 2;
    private static final int DELIVERY_MODE = 3;
    private static final int PRIORITY = 4;
    private static final int CORRELATION_ID = 5;
    private static final int REPLY_TO = 6;
    private static final int EXPIRATION = 7;
    private static final int MESSAGE_ID = 8;
    private static final int TIMESTAMP = 9;
    private static final int TYPE = 10;
    private static final int USER_ID = 11;
    private static final int APP_ID = 12;
    private static final int COUNT = 14;
    private static final byte TRANSIENT = 1;
    private static final byte PERSISTENT = 2;

    /** In the order of their flags. */
    static final List<String> NAMES = List.of(
            "content_type",
            "content_encoding",
            "headers",
            "delivery_mode",
            "priority",
            "correlation_id",
            "reply_to",
            "expiration",
            "message_id",
            "timestamp",
            "type",
            "user_id",
            "app_id",
            "cluster_id");

    private final byte[] bytes;
    private final int flags;

    private BasicProperties(byte[] bytes) {
        this.bytes = bytes;
        this.flags = (int) unsigned(0, 2);
    }

    /** Checks that the properties fill the array exactly; {@link #headers} checks the table's content. */
    public static BasicProperties parse(byte[] bytes) {
        BasicProperties properties = new BasicProperties(bytes);
        if ((properties.flags & 3) != 0 || properties.start(COUNT) != bytes.length) {
            throw new MalformedException("the content properties do not match their flags");
        }
        return properties;
    }

    /** Text that is too long for a property is cut. */
    static BasicProperties of(Neutral neutral, Traits traits) {
        BasicProperties properties = new BasicProperties(new byte[2])
                .with(DELIVERY_MODE, new byte[] {traits.durable() ? PERSISTENT : TRANSIENT})
                .with(PRIORITY, traits.priority() < 0 ? new byte[0] : new byte[] {(byte) traits.priority()})
                .withText(TYPE, traits.type())
                .withText(USER_ID, traits.userId())
                .withText(CONTENT_ENCODING, traits.contentEncoding())
                .withText(CONTENT_TYPE, neutral.contentType())
                .withText(CORRELATION_ID, neutral.correlationId())
                .withText(REPLY_TO, neutral.replyTo())
                .withText(MESSAGE_ID, neutral.id());
        long millis = neutral.timestampMillis();
        return millis < 0
                ? properties
                : properties.with(
                        TIMESTAMP, new FieldWriter().int64(millis / 1000).toArray());
    }

    public Neutral toNeutral() {
        long seconds = has(TIMESTAMP) ? reader(TIMESTAMP).int64() : -1;
        return new Neutral(
                text(MESSAGE_ID),
                text(CONTENT_TYPE),
                text(CORRELATION_ID),
                replyTo(),
                seconds < 0 || seconds > Long.MAX_VALUE / 1000 ? -1 : seconds * 1000,
                headers());
    }

    public Traits toTraits() {
        boolean durable = has(DELIVERY_MODE) && reader(DELIVERY_MODE).octet() == PERSISTENT;
        return new Traits(
                text(TYPE), durable, has(PRIORITY) ? priority() : -1, userId(), text(APP_ID), text(CONTENT_ENCODING));
    }

    public byte[] bytes() {
        return bytes;
    }

    public Fields headers() {
        return has(HEADERS) ? reader(HEADERS).table() : Fields.EMPTY;
    }

    public int priority() {
        return has(PRIORITY) ? reader(PRIORITY).octet() : 0;
    }

    public @Nullable String replyTo() {
        return text(REPLY_TO);
    }

    public @Nullable String expiration() {
        return text(EXPIRATION);
    }

    public @Nullable String userId() {
        return text(USER_ID);
    }

    public BasicProperties withHeaders(Fields headers) {
        return with(HEADERS, new FieldWriter().table(headers).toArray());
    }

    /** Sets a property other than the headers, by RabbitMQ's name for it. Throws a {@link MalformedException} if that cannot be. */
    public BasicProperties withProperty(String name, Value value) {
        int property = NAMES.indexOf(name);
        if (property < 0 || property == HEADERS) {
            throw new MalformedException("there is no property '" + name + "'");
        }
        boolean isOctet = property == DELIVERY_MODE || property == PRIORITY;
        if (!isOctet && property != TIMESTAMP) {
            if (value instanceof Value.Octets text && text.bytes().length <= FieldWriter.MAX_SHORT_STRING_BYTES) {
                return withText(property, text.toString());
            }
            throw new MalformedException(name + " must be text of up to 255 bytes");
        }
        long number = value instanceof Value.Scalar scalar && value.type().isInteger() ? scalar.bits() : -1;
        if (number < 0 || (isOctet && number > 0xFF)) {
            throw new MalformedException(name + " must be a whole number" + (isOctet ? " from 0 to 255" : ""));
        }
        return with(
                property,
                (isOctet ? new FieldWriter().octet((int) number) : new FieldWriter().int64(number)).toArray());
    }

    public BasicProperties withReplyTo(String replyTo) {
        return withText(REPLY_TO, replyTo);
    }

    BasicProperties withoutExpiration() {
        return with(EXPIRATION, new byte[0]);
    }

    private BasicProperties withText(int property, @Nullable String text) {
        return text == null
                ? this
                : with(property, new FieldWriter().shortString(text).toArray());
    }

    private BasicProperties with(int property, byte[] encoded) {
        int end = start(property + 1);
        return new BasicProperties(new FieldWriter()
                .uint16(encoded.length == 0 ? flags & ~flag(property) : flags | flag(property))
                .raw(bytes, 2, start(property) - 2)
                .raw(encoded, 0, encoded.length)
                .raw(bytes, end, bytes.length - end)
                .toArray());
    }

    private @Nullable String text(int property) {
        if (!has(property)) {
            return null;
        }
        int start = start(property);
        return new String(bytes, start + 1, bytes[start] & 0xFF, UTF_8);
    }

    private FieldReader reader(int property) {
        return new FieldReader(ByteBuffer.wrap(bytes).position(start(property)));
    }

    private int start(int property) {
        long position = 2;
        for (int earlier = 0; earlier < property; earlier++) {
            if (has(earlier)) {
                position += switch (earlier) {
                    case HEADERS -> 4 + unsigned(position, 4);
                    case DELIVERY_MODE, PRIORITY -> 1;
                    case TIMESTAMP -> 8;
                    default -> 1 + unsigned(position, 1);
                };
            }
        }
        return (int) Math.min(position, Integer.MAX_VALUE);
    }

    private long unsigned(long position, int length) {
        if (position + length > bytes.length) {
            throw new MalformedException("the content properties end too soon");
        }
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << 8 | (bytes[(int) position + i] & 0xFF);
        }
        return value;
    }

    private boolean has(int property) {
        return (flags & flag(property)) != 0;
    }

    private static int flag(int property) {
        return 0x8000 >>> property;
    }
}
