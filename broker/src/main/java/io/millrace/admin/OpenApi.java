package io.millrace.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The description of Millrace's own routes. Its operations are written out in {@code openapi.json}. A schema there with
 * {@code x-record} is filled in from that record, so it cannot differ from what {@link Json} reads and writes.
 */
final class OpenApi {
    private static final Map<Class<?>, String> SCALARS = Map.of(
            String.class,
            "string",
            Boolean.class,
            "boolean",
            Integer.class,
            "integer",
            Long.class,
            "integer",
            Double.class,
            "number");

    private final Map<Class<?>, String> names = new HashMap<>();

    private OpenApi() {}

    static String describe() {
        try (InputStream file = OpenApi.class.getResourceAsStream("openapi.json")) {
            JsonNode document = new ObjectMapper().readTree(file);
            new OpenApi().fillIn(document.withObject("/components/schemas"));
            return document.toString();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("openapi.json does not fit this build", e);
        }
    }

    private void fillIn(ObjectNode schemas) throws ClassNotFoundException {
        for (Map.Entry<String, JsonNode> schema : schemas.properties()) {
            if (schema.getValue().has("x-record")) {
                names.put(
                        Class.forName("io.millrace."
                                + schema.getValue().path("x-record").asText()),
                        schema.getKey());
            }
        }
        names.forEach((record, name) -> schemas.set(name, ofRecord(record)));
    }

    private ObjectNode ofRecord(Class<?> record) {
        ObjectNode schema = typed("object");
        ObjectNode properties = schema.putObject("properties");
        ArrayNode required = schema.putArray("required");
        for (RecordComponent part : record.getRecordComponents()) {
            JsonProperty renamed = part.getAccessor().getAnnotation(JsonProperty.class);
            String name = renamed != null
                    ? renamed.value()
                    : PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(part.getName());
            ObjectNode value = of(part.getGenericType());
            if (part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                properties.putObject(name).putArray("oneOf").add(value).add(typed("null"));
            } else {
                properties.set(name, value);
            }
            // That annotation is how a request's record says what an absent part means.
            if (!part.getAccessor().isAnnotationPresent(JsonSetter.class)) {
                required.add(name);
            }
        }
        return schema;
    }

    private ObjectNode of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType().equals(List.class)
                    ? typed("array").set("items", of(arguments[0]))
                    : typed("object").set("additionalProperties", of(arguments[1]));
        }
        Class<?> plain = MethodType.methodType((Class<?>) type).wrap().returnType();
        if (names.containsKey(plain)) {
            return JsonNodeFactory.instance.objectNode().put("$ref", "#/components/schemas/" + names.get(plain));
        } else if (plain.isRecord()) {
            return ofRecord(plain);
        } else if (plain.isEnum()) {
            ObjectNode schema = typed("string");
            for (Object constant : plain.getEnumConstants()) {
                schema.withArrayProperty("enum").add(((Enum<?>) constant).name().toLowerCase(Locale.ROOT));
            }
            return schema;
        } else if (plain == JsonNode.class) {
            return typed("object");
        }
        ObjectNode schema = typed(requireNonNull(SCALARS.get(plain), plain::getName));
        return plain == Long.class ? schema.put("format", "int64") : schema;
    }

    private static ObjectNode typed(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type);
    }
}
