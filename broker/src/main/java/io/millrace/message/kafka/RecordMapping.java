package io.millrace.message.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.Fields;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Maps a Kafka record to the neutral view and back. Kafka has only headers, so the other properties travel as these. */
public final class RecordMapping {
    static final String ID = "message-id";
    private static final String CONTENT_TYPE = "content-type";
    static final String CORRELATION_ID = "correlation-id";
    private static final String REPLY_TO = "reply-to";

    private RecordMapping() {}

    /** The partition in which Kafka's Java producer would put a record with this key. */
    public static int partitionOf(byte[] key, int partitions) {
        return Utils.toPositive(Utils.murmur2(key)) % partitions;
    }

    public static SimpleRecord toRecord(Neutral properties, byte[] body, long timestampMillis) {
        Map<String, Value> fields = new LinkedHashMap<>(properties.headers().entries());
        fields.remove(Neutral.KEY);
        boolean isNull = body.length == 0 && fields.remove(Neutral.NULL_BODY) != null;
        add(fields, ID, properties.id());
        add(fields, CONTENT_TYPE, properties.contentType());
        add(fields, CORRELATION_ID, properties.correlationId());
        add(fields, REPLY_TO, properties.replyTo());
        Header[] headers = fields.entrySet().stream()
                .map(field -> new RecordHeader(field.getKey(), Neutral.bytesOf(field.getValue())))
                .toArray(Header[]::new);
        return new SimpleRecord(timestampMillis, properties.key(), isNull ? null : body, headers);
    }

    /** Of several headers with one name, the last counts. */
    static Neutral toNeutral(Record record, long timestampMillis) {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (Header header : record.headers()) {
            fields.put(header.key(), header.value() == null ? Value.NULL : octets(header.value()));
        }
        if (record.hasKey()) {
            fields.put(Neutral.KEY, octets(Utils.toArray(record.key())));
        }
        if (!record.hasValue()) {
            fields.put(Neutral.NULL_BODY, Value.of(true));
        }
        return new Neutral(
                text(fields.get(ID)),
                text(fields.get(CONTENT_TYPE)),
                text(fields.get(CORRELATION_ID)),
                text(fields.get(REPLY_TO)),
                timestampMillis,
                new Fields(fields));
    }

    /** Clients decode a header that is typed as text, and would spoil one that is not. */
    private static Value octets(byte[] bytes) {
        boolean isText = Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
        return new Value.Octets(isText ? Value.Type.TEXT : Value.Type.BYTES, bytes);
    }

    private static @Nullable String text(@Nullable Value value) {
        return value != null && value.type() == Value.Type.TEXT ? value.toString() : null;
    }

    private static void add(Map<String, Value> fields, String name, @Nullable String text) {
        if (text != null) {
            fields.putIfAbsent(name, Value.of(text));
        }
    }
}
