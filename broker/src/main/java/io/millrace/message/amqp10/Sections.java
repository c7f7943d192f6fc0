package io.millrace.message.amqp10;

import io.millrace.codec.MalformedException;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Neutral;
import io.millrace.message.Traits;
import io.millrace.message.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view of the properties of {@link Format#AMQP_10}: a message as it arrived, without its delivery annotations and with a hole
 * where its content was. The content of one data section, or of one value that is a string or binary, is the stored body, so that
 * other protocols can read it. Any other body is stored as it was encoded, with its footer.
 */
public final class Sections {
    /** Of all but the body. */
    public static final int MAX_BYTES = 128 << 10;

    /** What other protocols are told of a body that is still encoded. The name is RabbitMQ's. */
    private static final String ENCODED_CONTENT = "message/vnd.rabbitmq.amqp";

    private static final int DEFAULT_PRIORITY = 4;

    final byte[] bytes;

    // Where each section starts. One that is absent starts where the next does.
    final int annotationsAt;
    final int propertiesAt;
    final int applicationAt;
    final int bodyAt;
    final int footerAt;

    /** Without a time to live it has {@link Envelope#NO_TTL}. */
    public record Header(boolean durable, int priority, long ttlMillis) {}

    /** A time that is absent is -1. */
    public record Properties(
            @Nullable String id,
            @Nullable String userId,
            @Nullable String to,
            @Nullable String subject,
            @Nullable String replyTo,
            @Nullable String correlationId,
            @Nullable String contentType,
            @Nullable String contentEncoding,
            long expiryMillis,
            long creationMillis,
            @Nullable String group) {}

    public record Split(Sections sections, byte[] body) {}

    public Sections(byte[] bytes) {
        this.bytes = bytes;
        annotationsAt = after(Codes.HEADER, bytes, 0, bytes.length);
        propertiesAt = after(Codes.ANNOTATIONS, bytes, annotationsAt, bytes.length);
        applicationAt = after(Codes.PROPERTIES, bytes, propertiesAt, bytes.length);
        bodyAt = after(Codes.APPLICATION_PROPERTIES, bytes, applicationAt, bytes.length);
        footerAt = contentAt(bytes, bodyAt, bytes.length);
    }

    /** Parts a message that has just arrived. The reading methods then check what is in each section. */
    public static Split split(byte[] wire, int from, int to) {
        int headerEnd = after(Codes.HEADER, wire, from, to);
        int keptAt = after(Codes.DELIVERY_ANNOTATIONS, wire, headerEnd, to);
        int bodyAt = keptAt;
        for (int section = Codes.ANNOTATIONS; section <= Codes.APPLICATION_PROPERTIES; section++) {
            bodyAt = after(section, wire, bodyAt, to);
        }
        int firstEnd = after(Codes.DATA, wire, bodyAt, to);
        int bodyEnd = afterAll(Codes.DATA, wire, firstEnd, to);
        if (bodyEnd == bodyAt) {
            firstEnd = after(Codes.VALUE, wire, bodyAt, to);
            bodyEnd = firstEnd > bodyAt ? firstEnd : afterAll(Codes.SEQUENCE, wire, bodyAt, to);
        }
        if (after(Codes.FOOTER, wire, bodyEnd, to) != to) {
            throw new MalformedException("the message's sections are repeated or out of order");
        }
        int contentAt = firstEnd == bodyEnd ? contentAt(wire, bodyAt, bodyEnd) : bodyAt;
        int contentEnd = contentAt > bodyAt ? bodyEnd : to;

        int size = (headerEnd - from) + (contentAt - keptAt) + (to - contentEnd);
        if (size > MAX_BYTES) {
            throw new MalformedException(
                    "the message's sections other than its body take more than " + MAX_BYTES + " bytes");
        }
        byte[] kept = ByteBuffer.allocate(size)
                .put(wire, from, headerEnd - from)
                .put(wire, keptAt, contentAt - keptAt)
                .put(wire, contentEnd, to - contentEnd)
                .array();
        return new Split(new Sections(kept), Arrays.copyOfRange(wire, contentAt, contentEnd));
    }

    public byte[] bytes() {
        return bytes;
    }

    public Header header() {
        TypeReader in = enter(0, annotationsAt, Codes.LIST);
        return new Header(
                in.flag(),
                (int) in.number(DEFAULT_PRIORITY) & 0xFF,
                Math.max(Envelope.NO_TTL, in.number(Envelope.NO_TTL)));
    }

    public Properties properties() {
        TypeReader in = enter(propertiesAt, applicationAt, Codes.LIST);
        Properties properties = new Properties(
                in.id(),
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.id(),
                in.text(),
                in.text(),
                in.number(-1),
                in.number(-1),
                in.text());
        // The rest mean nothing to the broker, but must be whole to be copied.
        while (in.hasMore()) {
            in.skip();
        }
        return properties;
    }

    /** The application properties, and the annotations whose names start with {@code x-}. Timestamps among the latter are milliseconds. */
    public Fields headers() {
        Map<String, Value> headers = new LinkedHashMap<>();
        for (TypeReader in = enter(applicationAt, bodyAt, Codes.MAP); in.hasMore(); ) {
            headers.put(String.valueOf(in.text()), in.value());
        }
        for (TypeReader in = enter(annotationsAt, propertiesAt, Codes.MAP); in.hasMore(); ) {
            String name = String.valueOf(in.text());
            boolean isTime = in.hasMore() && (bytes[in.position()] & 0xFF) == Codes.TIMESTAMP;
            Value value = isTime ? Value.of(in.number(0)) : in.value();
            if (name.startsWith("x-")) {
                headers.put(name, value);
            }
        }
        return new Fields(headers);
    }

    public Neutral toNeutral() {
        Properties properties = properties();
        Map<String, Value> headers = headers().entries();
        headers.keySet().removeIf(name -> name.startsWith("x-opt-jms-"));
        if (properties.group() != null) {
            headers.put(Neutral.GROUP, Value.of(properties.group()));
        }
        return new Neutral(
                properties.id(),
                properties.contentType() == null && footerAt == bodyAt ? ENCODED_CONTENT : properties.contentType(),
                properties.correlationId(),
                properties.replyTo() == null ? null : ReplyAddress.toName(properties.replyTo()),
                Math.max(-1, properties.creationMillis()),
                new Fields(headers));
    }

    public Traits toTraits() {
        Header header = header();
        Properties properties = properties();
        return new Traits(
                properties.subject(),
                header.durable(),
                header.priority(),
                properties.userId(),
                null,
                properties.contentEncoding());
    }

    /** A reader of the values in the section that lies here, if one does. */
    TypeReader enter(int from, int to, int kind) {
        TypeReader in = new TypeReader(bytes, from, to);
        if (in.hasMore()) {
            in.section();
            in.enter(kind);
        }
        return in;
    }

    /** Where the next section starts if this one stands here, and else the same place. */
    private static int after(int section, byte[] bytes, int at, int end) {
        TypeReader in = new TypeReader(bytes, at, end);
        if (!in.hasMore() || in.section() != section) {
            return at;
        }
        if (!in.hasMore()) {
            throw new MalformedException("a section is cut short");
        }
        in.skip();
        return in.position();
    }

    private static int afterAll(int section, byte[] bytes, int from, int end) {
        int at = from;
        for (int next = after(section, bytes, at, end); next > at; next = after(section, bytes, at, end)) {
            at = next;
        }
        return at;
    }

    /** Where the plain content of the body section here starts; the same place if it has none. */
    private static int contentAt(byte[] bytes, int at, int end) {
        TypeReader in = new TypeReader(bytes, at, end);
        return in.hasMore() && in.section() != Codes.SEQUENCE && in.skipContentPrefix() ? in.position() : at;
    }
}
