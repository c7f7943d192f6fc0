package io.millrace.admin.access;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.admin.Request;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A part of a JSON document that knows its place there, for the words of an error. A null counts as absent.
 *
 * @param place such as {@code users[2].tags}, or empty for the whole
 */
record Part(JsonNode node, String place) {
    private static final int MAX_TEXT_LENGTH = 4_096;
    private static final int MAX_TAGS = 64;

    static Part bodyOf(Request request) {
        try {
            return new Part(Json.parse(request.body()), "");
        } catch (IOException e) {
            throw new HttpRefusal(HttpResponseStatus.BAD_REQUEST, "the body is not JSON");
        }
    }

    boolean isAbsent() {
        return node.isMissingNode() || node.isNull();
    }

    Part get(String name) {
        require(isAbsent() || node.isObject(), "must be an object");
        return new Part(node.path(name), place.isEmpty() ? name : place + "." + name);
    }

    Part or(Part other) {
        return isAbsent() ? other : this;
    }

    List<Part> items() {
        require(isAbsent() || node.isArray(), "must be an array");
        return IntStream.range(0, node.size())
                .mapToObj(i -> new Part(node.get(i), place + "[" + i + "]"))
                .toList();
    }

    /** An empty array counts as an empty object, which is how older releases of RabbitMQ write one. */
    List<String> names() {
        require(isAbsent() || node.isObject() || (node.isArray() && node.isEmpty()), "must be an object");
        return node.properties().stream().map(Map.Entry::getKey).toList();
    }

    String text() {
        require(!isAbsent(), "is missing");
        require(
                node.isTextual() && node.textValue().length() <= MAX_TEXT_LENGTH,
                "must be a text of at most " + MAX_TEXT_LENGTH + " characters");
        return node.textValue();
    }

    String text(String otherwise) {
        return isAbsent() ? otherwise : text();
    }

    long number() {
        require(node.isIntegralNumber() && node.canConvertToLong(), "must be a whole number");
        return node.longValue();
    }

    /** From an array, or from one text with commas. */
    List<String> tags() {
        Stream<String> texts = node.isTextual()
                ? Stream.of(text().split(",", -1))
                : items().stream().map(Part::text);
        List<String> tags = texts.map(String::strip)
                .filter(tag -> !tag.isEmpty())
                .distinct()
                .toList();
        require(tags.size() <= MAX_TAGS, "may have " + MAX_TAGS + " entries");
        return tags;
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw fault(otherwise);
        }
    }

    HttpRefusal fault(String what) {
        return new HttpRefusal(HttpResponseStatus.BAD_REQUEST, (place.isEmpty() ? "the body" : place) + " " + what);
    }
}
