package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A part of a JSON document that a client sent. A null counts as absent, and a fault is a refusal that starts with the place.
 *
 * @param where gives its {@link #place}. The places of all the items of a deep array would be thousands of times the document.
 */
record Input(JsonNode node, Supplier<String> where) {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_SHORT_TEXT_LENGTH = 4_096;
    private static final int MAX_DEPTH = 32;

    private interface Parser {
        JsonNode parse(byte[] json) throws IOException;
    }

    /** For a text that came in another way, such as in the path. */
    static Input of(String text, String place) {
        return new Input(Shapes.text(text), () -> place);
    }

    static Input ofBody(byte[] json) {
        return parse(json, "the body", Json::parseBody);
    }

    static Input ofFile(byte[] json) {
        return parse(json, "the file", Json::parse);
    }

    /** No bytes count as an empty object. */
    private static Input parse(byte[] json, String what, Parser parser) {
        try {
            JsonNode root = json.length == 0 ? Shapes.object() : parser.parse(json);
            if (!root.isObject()) {
                throw Shapes.badRequest(what + " must be a JSON object");
            }
            return new Input(root, () -> "");
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            // The rest of the parser's message is about its own options.
            String cause = e.getOriginalMessage()
                    .replaceFirst(
                            "(?s) ?(\\(for \\w+ starting|\\(start marker|\\(not recognized|\\(of type|: enable `|, from `).*",
                            "");
            throw Shapes.badRequest(what + " is not JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": " + cause);
        } catch (IOException e) {
            throw Shapes.badRequest(what + " is not JSON in UTF-8");
        }
    }

    /** Such as {@code queues[2].durable}, or empty for the whole. */
    String place() {
        return where.get();
    }

    boolean isAbsent() {
        return node.isMissingNode() || node.isNull();
    }

    Input get(String name) {
        require(isAbsent() || node.isObject(), "must be an object");
        return new Input(node.path(name), () -> {
            String parent = place();
            return parent.isEmpty() ? name : parent + "." + name;
        });
    }

    Input or(Input other) {
        return isAbsent() ? other : this;
    }

    Input present() {
        require(!isAbsent(), "is missing");
        return this;
    }

    List<Input> items() {
        require(isAbsent() || node.isArray(), "must be an array");
        return IntStream.range(0, node.size())
                .mapToObj(i -> new Input(node.get(i), () -> place() + "[" + i + "]"))
                .toList();
    }

    /** RabbitMQ writes some empty objects as empty arrays. */
    List<String> names() {
        require(isAbsent() || node.isObject() || (node.isArray() && node.isEmpty()), "must be an object");
        return node.properties().stream()
                .map(entry -> wellFormed(entry.getKey()))
                .toList();
    }

    String text() {
        require(present().node.isTextual(), "must be a text");
        return wellFormed(node.textValue());
    }

    String text(String otherwise) {
        return isAbsent() ? otherwise : text();
    }

    String shortText(String otherwise) {
        require(text("").length() <= MAX_SHORT_TEXT_LENGTH, "may have " + MAX_SHORT_TEXT_LENGTH + " characters");
        return text(otherwise);
    }

    /** A text that fits where AMQP has a routing key. */
    String key() {
        require(text().getBytes(UTF_8).length <= MAX_NAME_BYTES, "may have " + MAX_NAME_BYTES + " bytes");
        return text();
    }

    /** The same, for something that AMQP clients must be able to name. */
    String name() {
        require(!key().isEmpty(), "is empty");
        require(!text().contains("\n") && !text().contains("\r"), "has a line break");
        return text();
    }

    String choice(List<String> words) {
        require(words.contains(text()), "must be one of " + String.join(", ", words));
        return text();
    }

    <T> T choice(T[] choices, Function<T, String> label) {
        List<String> labels = Stream.of(choices).map(label).toList();
        return choices[labels.indexOf(choice(labels))];
    }

    /** Like numbers, flags may come as text, which is how forms send them. */
    boolean flag(boolean otherwise) {
        require(isAbsent() || node.asText().matches("true|false"), "must be true or false");
        return isAbsent() ? otherwise : node.asBoolean();
    }

    long number(long min, long max) {
        String digits = present().node.asText();
        require(
                digits.matches("-?\\d{1,18}") && Long.parseLong(digits) >= min && Long.parseLong(digits) <= max,
                "must be a whole number from " + min + " to " + max);
        return Long.parseLong(digits);
    }

    Fields fields() {
        return fields(0);
    }

    /** Any value, as compact JSON. */
    String json() {
        return wellFormed(present().node.toString());
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw fault(otherwise);
        }
    }

    HttpRefusal fault(String what) {
        return Shapes.badRequest((place().isEmpty() ? "the body" : place()) + " " + what);
    }

    private Fields fields(int depth) {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (String name : names()) {
            require(name.getBytes(UTF_8).length <= MAX_NAME_BYTES, "has a name of over " + MAX_NAME_BYTES + " bytes");
            entries.put(name, get(name).value(depth + 1));
        }
        return entries.isEmpty() ? Fields.EMPTY : new Fields(entries);
    }

    private Value value(int depth) {
        require(depth <= MAX_DEPTH, "nests deeper than " + MAX_DEPTH);
        return switch (node.getNodeType()) {
            case OBJECT -> fields(depth);
            case ARRAY ->
                new Value.Array(
                        items().stream().map(item -> item.value(depth + 1)).toList());
            case STRING -> Value.of(text());
            case BOOLEAN -> Value.of(node.booleanValue());
            case NUMBER -> {
                require(
                        node.isIntegralNumber() ? node.canConvertToLong() : Double.isFinite(node.doubleValue()),
                        "is too large a number");
                yield node.isIntegralNumber()
                        ? Value.of(node.longValue())
                        : new Value.Scalar(Value.Type.DOUBLE, Double.doubleToLongBits(node.doubleValue()));
            }
            default -> Value.NULL;
        };
    }

    /** Half a surrogate pair would come back from the journal as another character. */
    private String wellFormed(String text) {
        require(
                text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE),
                "is not valid Unicode");
        return text;
    }
}
