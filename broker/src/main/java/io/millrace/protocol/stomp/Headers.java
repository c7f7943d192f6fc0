package io.millrace.protocol.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.message.Address;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BrokerHeaders;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.protocol.shared.Destination;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps a frame's headers to a message's properties and back. As in RabbitMQ, the stored form is that of AMQP 0-9-1. */
final class Headers {
    static final String REPLY_TO = "reply-to";
    static final String USER_ID = "user-id";
    private static final String ID = "amqp-message-id";
    private static final String EXPIRATION = "expiration";
    private static final String PERSISTENT = "persistent";
    private static final String PRIORITY = "priority";
    private static final String TIMESTAMP = "timestamp";

    /** Stands for all the headers that are no property. No header has this name. */
    private static final String TABLE = "";

    /** In the order of AMQP's content properties. */
    private static final List<String> PROPERTIES = List.of(
            "content-type",
            "content-encoding",
            TABLE,
            PERSISTENT,
            PRIORITY,
            "correlation-id",
            REPLY_TO,
            EXPIRATION,
            ID,
            TIMESTAMP,
            "type",
            USER_ID,
            "app-id");

    /** These belong to a frame, not to its message. */
    private static final Set<String> OF_THE_FRAME = Set.of(
            "ack",
            "content-length",
            "destination",
            "message-id",
            "receipt",
            "redelivered",
            "subscription",
            "transaction");

    private static final int FIRST_FLAG = 0x8000;
    private static final int PERSISTENT_MODE = 2;

    private Headers() {}

    static Envelope toEnvelope(Frame frame, Address address) {
        if (frame.get("message-id") != null) {
            frame.headers().putIfAbsent(ID, frame.require("message-id"));
        }
        Fields table = table(frame);
        int priority = (int) frame.number(PRIORITY, 0, 255, 0);
        long ttlMillis = frame.number(EXPIRATION, 0, Envelope.MAX_TTL_MILLIS, Envelope.NO_TTL);
        FieldWriter out = new FieldWriter().uint16(0);
        int flags = 0;
        for (int i = 0; i < PROPERTIES.size(); i++) {
            String name = PROPERTIES.get(i);
            if (name.equals(TABLE) ? table.entries().isEmpty() : frame.get(name) == null) {
                continue;
            }
            flags |= FIRST_FLAG >>> i;
            switch (name) {
                case TABLE -> out.table(table);
                case PERSISTENT -> out.octet(frame.flag(name, false) ? PERSISTENT_MODE : 1);
                case PRIORITY -> out.octet(priority);
                case EXPIRATION -> out.shortString(String.valueOf(ttlMillis));
                case TIMESTAMP -> out.int64(frame.number(name, 0, Long.MAX_VALUE, 0));
                default -> out.shortString(requireShort(name, frame.require(name)));
            }
        }
        byte[] properties =
                ByteBuffer.wrap(out.toArray()).putShort((short) flags).array();
        try {
            return new Envelope(Format.AMQP_091, address, priority, ttlMillis, properties).withDelay(Delay.of(table));
        } catch (MalformedException e) {
            throw new StompException("Invalid header", String.valueOf(e.getMessage()));
        }
    }

    /** Adds a message's properties, and then those of its headers that could not be taken for one. */
    static void add(Envelope envelope, int deliveryCount, Map<String, String> headers) {
        FieldReader in = new FieldReader(ByteBuffer.wrap(BrokerHeaders.apply(envelope, deliveryCount)));
        int flags = in.uint16();
        Fields table = Fields.EMPTY;
        for (int i = 0; i < PROPERTIES.size(); i++) {
            String name = PROPERTIES.get(i);
            if ((flags & (FIRST_FLAG >>> i)) == 0) {
                continue;
            }
            switch (name) {
                case TABLE -> table = in.table();
                case PERSISTENT -> headers.put(name, String.valueOf(in.octet() == PERSISTENT_MODE));
                case PRIORITY -> headers.put(name, String.valueOf(in.octet()));
                case TIMESTAMP -> headers.put(name, String.valueOf(in.int64()));
                case REPLY_TO -> headers.put(name, replyDestination(shortText(in)));
                default -> headers.put(name, shortText(in));
            }
        }
        table.entries().forEach((name, value) -> {
            String text = text(value);
            // Only the property user-id has been checked against its sender's login.
            if (text != null && !name.isEmpty() && !name.equals(USER_ID) && !OF_THE_FRAME.contains(name)) {
                headers.putIfAbsent(name, text);
            }
        });
    }

    static String destination(Address address) {
        String key = escape(address.key());
        return switch (address.exchange()) {
            case "" -> "/queue/" + key;
            case Destination.TOPIC_EXCHANGE -> "/topic/" + key;
            default -> "/exchange/" + escape(address.exchange()) + (key.isEmpty() ? "" : "/" + key);
        };
    }

    private static Fields table(Frame frame) {
        Map<String, Value> table = new LinkedHashMap<>();
        frame.headers().forEach((name, value) -> {
            if (!PROPERTIES.contains(name) && !OF_THE_FRAME.contains(name)) {
                table.put(requireShort(name, name), Value.of(value));
            }
        });
        return new Fields(table);
    }

    /** Null for what a header cannot show: an array, a table or no value. */
    private static @Nullable String text(Value value) {
        if (value instanceof Value.Octets octets) {
            String text = octets.toString();
            boolean isText = text.indexOf(0) < 0 && ByteBufUtil.isText(Unpooled.wrappedBuffer(octets.bytes()), UTF_8);
            return isText ? text : Base64.getEncoder().encodeToString(octets.bytes());
        }
        return value instanceof Value.Scalar && value.type() != Value.Type.NULL ? value.toString() : null;
    }

    /** AMQP 0-9-1 gives the bare name of a queue. */
    private static String replyDestination(String replyTo) {
        try {
            return Destination.parse(replyTo) != null ? replyTo : "/reply-queue/" + escape(replyTo);
        } catch (IllegalArgumentException e) {
            return replyTo;
        }
    }

    /** A property may hold bytes that are not UTF-8, which {@link FieldReader#shortString} would refuse. */
    private static String shortText(FieldReader in) {
        byte[] bytes = new byte[in.octet()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) in.octet();
        }
        return new String(bytes, UTF_8);
    }

    private static String escape(String name) {
        return name.replace("%", "%25").replace("/", "%2F");
    }

    private static String requireShort(String header, String text) {
        if (ByteBufUtil.utf8Bytes(text) > FieldWriter.MAX_SHORT_STRING_BYTES) {
            throw StompException.invalidHeader(
                    header, "is longer than " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes");
        }
        return text;
    }
}
