package io.millrace.admin;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Function;

/** Records as JSON, in snake_case. Jackson is slow to load, so nothing touches this class at start-up. */
public final class Json {
    /** More than the largest properties of a message have. */
    private static final int MAX_BODY_TOKENS = 200_000;

    private static final long UNLIMITED = -1;
    private static final JsonFactory BODIES = factory(MAX_BODY_TOKENS);
    private static final ObjectMapper MAPPER = JsonMapper.builder(factory(UNLIMITED))
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES) // A later release may say more.
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private Json() {}

    public static String write(Record value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For text that is known to be JSON. */
    public static JsonNode tree(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode parse(byte[] json) throws IOException {
        return MAPPER.readTree(json);
    }

    /** The same for a body that is large only by its texts. A tree of small parts would take 30 times its size. */
    public static JsonNode parseBody(byte[] json) throws IOException {
        return MAPPER.reader().with(BODIES).readTree(json);
    }

    /** The function words each text, which may not be UTF-8. */
    public static JsonNode tree(Value value, Function<byte[], JsonNode> octets) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof Fields fields) {
            ObjectNode object = nodes.objectNode();
            fields.entries().forEach((name, each) -> object.set(name, tree(each, octets)));
            return object;
        } else if (value instanceof Value.Array array) {
            return nodes.arrayNode()
                    .addAll(array.items().stream()
                            .map(each -> tree(each, octets))
                            .toList());
        } else if (value instanceof Value.Octets text) {
            return octets.apply(text.bytes());
        }
        long bits = ((Value.Scalar) value).bits();
        return switch (value.type()) {
            case NULL -> nodes.nullNode();
            case BOOLEAN -> nodes.booleanNode(bits != 0);
            case FLOAT, DOUBLE, DECIMAL -> nodes.numberNode(Double.parseDouble(value.toString()));
            default -> nodes.numberNode(bits);
        };
    }

    /** Empty unless the bytes are one JSON object with a value for each of the record's components. */
    public static <T extends Record> Optional<T> read(byte[] json, Class<T> type) {
        return read(json, MAPPER.readerFor(type));
    }

    /** The same for a record whose components may be left out. A name that it does not have may be a misspelt one, and is refused. */
    public static <T extends Record> Optional<T> readParts(byte[] json, Class<T> type) {
        return read(
                json,
                MAPPER.readerFor(type)
                        .without(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                        .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                        .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));
    }

    private static <T> Optional<T> read(byte[] json, ObjectReader reader) {
        try {
            return Optional.ofNullable(reader.readValue(json));
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }

    /** A message's body is one string, and the HTTP port bounds what it takes. */
    private static JsonFactory factory(long maxTokens) {
        return JsonFactory.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxTokenCount(maxTokens)
                        .build())
                .build();
    }
}
