package io.millrace.protocol.kafka;

import java.nio.ByteBuffer;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.record.internal.MemoryRecords;

/**
 * Builds a request of any API and version from its schema.
 *
 * @param name of its topic, group, transaction and all else
 * @param items how many each array has
 * @param flags what each flag says
 */
record MinimalRequest(String name, Uuid topicId, int items, boolean flags) {
    private static final int TOPIC_RESOURCE = 2;

    /** An ACL with an unknown code cannot be decoded, in Kafka as here. */
    private static final int KNOWN_ACL_CODE = 3;

    byte[] frame(ApiKeys api, short version) {
        Struct request = struct(api.messageType.requestSchemas()[version]);
        ByteBuffer body = ByteBuffer.allocate(request.sizeOf());
        request.writeTo(body);
        return Wire.frame(api, version, body.array());
    }

    private Struct struct(Schema schema) {
        Struct struct = new Struct(schema);
        for (BoundField field : schema.fields()) {
            struct.set(field, value(field.def.name, field.def.type));
        }
        return struct;
    }

    private Object value(String field, Type type) {
        if (type instanceof TaggedFields) {
            return new TreeMap<>();
        }
        if (type instanceof Schema schema) {
            return struct(schema);
        }
        if (type.isArray()) {
            return IntStream.range(0, items)
                    .mapToObj(item -> value(field, type.arrayElementType().orElseThrow()))
                    .toArray();
        }
        return switch (type.toString().replaceAll("COMPACT_|NULLABLE_", "")) {
            case "STRING" -> text(field, type.isNullable());
            case "BOOLEAN" -> flags;
            case "INT8" -> (byte) number(field);
            case "INT16" -> (short) number(field);
            case "INT32", "UINT16" -> number(field);
            case "INT64" -> (long) number(field);
            case "FLOAT64" -> 0.0;
            case "UUID" -> topicId;
            case "BYTES" -> ByteBuffer.allocate(0);
            case "RECORDS" -> MemoryRecords.readableRecords(ByteBuffer.wrap(Wire.batch("x")));
            default -> throw new AssertionError("no value is known for " + type);
        };
    }

    private String text(String field, boolean isOptional) {
        if (isOptional && !field.equals("name")) {
            return null;
        }
        return field.equals("protocol_type") ? "consumer" : name;
    }

    private static int number(String field) {
        if (field.endsWith("timeout_ms") || field.endsWith("max_bytes") || field.endsWith("limit")) {
            return 10_000;
        }
        return switch (field) {
            case "acks", "replica_id", "generation_id_or_member_epoch", "node_id" -> -1;
            case "num_partitions", "replication_factor", "endpoint_type" -> 1;
            case "resource_type", "resource_type_filter" -> TOPIC_RESOURCE;
            case "operation", "permission_type", "resource_pattern_type", "pattern_type_filter" -> KNOWN_ACL_CODE;
            default -> 0;
        };
    }
}
