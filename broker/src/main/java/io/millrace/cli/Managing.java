package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.millrace.codec.PathSegment;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that call RabbitMQ's management API share. A path here is what follows {@code /api/}. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class Managing {
    /** Held apart, so that help does not wait for Jackson. */
    private static final class Parser {
        static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    private record Done(boolean done) {}

    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    @Option(names = "--vhost", paramLabel = "NAME", description = "Default: all in a list, and otherwise /.")
    private @Nullable String host;

    static ObjectNode object() {
        return Parser.MAPPER.createObjectNode();
    }

    /** A value that is JSON, as {@code 10} and {@code true} are, is taken as that. Any other is text. */
    static ObjectNode typed(Map<String, String> pairs) {
        ObjectNode json = object();
        pairs.forEach((key, value) -> json.set(key, typed(value)));
        return json;
    }

    /** The same pairs, as they would be typed. */
    static String pairs(JsonNode json) {
        return json.properties().stream()
                .map(pair -> pair.getKey() + "=" + spelling(pair.getValue()))
                .collect(joining(" "));
    }

    static JsonNode parse(byte[] answer) {
        try {
            return Parser.MAPPER.readTree(answer);
        } catch (IOException e) {
            throw new IllegalStateException("the server's answer is not JSON", e);
        }
    }

    Output out() {
        return out;
    }

    /** All of a kind, unless one virtual host is named. */
    String among(String kind) {
        return host == null ? kind : in(kind);
    }

    String in(String kind, String... names) {
        return Stream.concat(Stream.of(Objects.requireNonNullElse(host, "/")), Stream.of(names))
                .map(Managing::segment)
                .collect(joining("/", kind + "/", ""));
    }

    boolean namesHost() {
        return host != null;
    }

    /** An empty name would leave the path of something else. */
    static String segment(String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("a name cannot be empty");
        }
        return PathSegment.escape(name);
    }

    byte[] call(String method, String path, byte[] body) throws InterruptedException {
        AdminClient client = flags.client();
        return client.call(client.request("/api/" + path)
                .header("content-type", "application/json")
                .method(method, BodyPublishers.ofByteArray(body)));
    }

    byte[] get(String path) throws InterruptedException {
        return call("GET", path, new byte[0]);
    }

    void list(String path, Table table, BiConsumer<Table, JsonNode> row) throws InterruptedException {
        show(parse(get(path)), table, row);
    }

    void show(JsonNode items, Table table, BiConsumer<Table, JsonNode> row) {
        if (out.wantsJson()) {
            out.json(items.toString().getBytes(UTF_8));
        } else {
            items.forEach(item -> row.accept(table, item));
            out.table(table);
        }
    }

    void change(String method, String path, JsonNode body, String outcome) throws InterruptedException {
        call(method, path, body.toString().getBytes(UTF_8));
        out.either(new Done(true), outcome);
    }

    void delete(String path, String outcome) throws InterruptedException {
        call("DELETE", path, new byte[0]);
        out.either(new Done(true), outcome);
    }

    private static JsonNode typed(String value) {
        try {
            return value.isBlank() ? TextNode.valueOf(value) : Parser.MAPPER.readTree(value);
        } catch (JsonProcessingException plainText) {
            return TextNode.valueOf(value);
        }
    }

    private static String spelling(JsonNode value) {
        return value.isTextual() && typed(value.asText()).equals(value) ? value.asText() : value.toString();
    }
}
