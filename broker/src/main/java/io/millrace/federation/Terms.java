package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a definition, read by type. One that nobody reads is an error, since it may be a misspelt one. */
final class Terms {
    private static final int MAX_DEPTH = 8;

    private final JsonNode object;
    private final Set<String> read = new HashSet<>();

    Terms(JsonNode object) {
        if (!object.isObject()) {
            throw new IllegalArgumentException("the value must be a JSON object");
        }
        this.object = object;
    }

    /** The key that is given, of a present one and an older one with the same meaning. */
    String either(String key, String older) {
        read.addAll(List.of(key, older));
        return object.hasNonNull(key) || !object.has(older) ? key : older;
    }

    boolean isText(String key) {
        return object.path(key).isTextual();
    }

    @Nullable
    String name(String key) {
        JsonNode value = take(key, "text of up to 255 bytes", node -> node.isTextual() && isShort(node.textValue()));
        return value == null ? null : value.textValue();
    }

    /** The first is the default. */
    String choice(String key, String... choices) {
        JsonNode value =
                take(key, String.join(" or ", choices), node -> List.of(choices).contains(node.asText()));
        return value == null ? choices[0] : value.asText();
    }

    long number(String key, long min, long max, long otherwise) {
        JsonNode value = take(
                key,
                "a whole number from " + min + " to " + max,
                node -> node.isIntegralNumber()
                        && node.canConvertToLong()
                        && node.longValue() >= min
                        && node.longValue() <= max);
        return value == null ? otherwise : value.longValue();
    }

    boolean flag(String key) {
        JsonNode value = take(key, "true or false", JsonNode::isBoolean);
        return value != null && value.booleanValue();
    }

    /** RabbitMQ exports an empty table as an empty list. */
    Fields table(String key) {
        JsonNode value = take(key, "a JSON object", node -> node.isObject() || (node.isArray() && node.isEmpty()));
        return value == null || value.isEmpty() ? Fields.EMPTY : (Fields) valueOf(key, value, 0);
    }

    List<BrokerUri> uris(String key) {
        JsonNode value =
                take(key, "a URI or a list of them", node -> node.isTextual() || (node.isArray() && !node.isEmpty()));
        if (value == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        try {
            return (value.isArray() ? value.valueStream() : Stream.of(value))
                    .map(uri -> BrokerUri.parse(uri.asText()))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(key + " " + e.getMessage(), e);
        }
    }

    void requireAllRead() {
        object.fieldNames().forEachRemaining(key -> {
            if (!read.contains(key)) {
                throw new IllegalArgumentException("a shovel has no key '" + key + "'");
            }
        });
    }

    private @Nullable JsonNode take(String key, String expected, Predicate<JsonNode> fits) {
        read.add(key);
        JsonNode value = object.hasNonNull(key) ? object.get(key) : null;
        if (value != null && !fits.test(value)) {
            throw new IllegalArgumentException(key + " must be " + expected);
        }
        return value;
    }

    private static Value valueOf(String key, JsonNode node, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException(key + " nests deeper than " + MAX_DEPTH);
        }
        if (node.isObject()) {
            Map<String, Value> entries = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> entry : node.properties()) {
                if (!isShort(entry.getKey())) {
                    throw new IllegalArgumentException(
                            key + " has a key of more than 255 bytes: '" + entry.getKey() + "'");
                }
                entries.put(entry.getKey(), valueOf(key, entry.getValue(), depth + 1));
            }
            return new Fields(entries);
        }
        return switch (node.getNodeType()) {
            case ARRAY ->
                new Value.Array(node.valueStream()
                        .map(item -> valueOf(key, item, depth + 1))
                        .toList());
            case BOOLEAN -> Value.of(node.booleanValue());
            case NUMBER ->
                node.isIntegralNumber() && node.canConvertToLong()
                        ? Value.of(node.longValue())
                        : new Value.Scalar(Value.Type.DOUBLE, Double.doubleToLongBits(node.doubleValue()));
            case STRING -> Value.of(node.textValue());
            default -> Value.NULL;
        };
    }

    private static boolean isShort(String text) {
        return text.getBytes(UTF_8).length <= FieldWriter.MAX_SHORT_STRING_BYTES;
    }
}
