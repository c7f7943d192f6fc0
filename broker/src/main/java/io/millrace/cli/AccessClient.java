package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.codec.PathSegment;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** Calls the routes for users, virtual hosts, permissions and limits. A path is given as its segments after {@code /api}. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class AccessClient {
    record Done(String done) {}

    record Listing(List<JsonNode> items) {}

    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    private @Nullable AdminClient client;

    static Stream<JsonNode> items(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }

    List<JsonNode> list(String... path) throws InterruptedException {
        return items(parse(client().call(request(path).GET()))).toList();
    }

    /** Whether the list of that kind has one of this name. */
    boolean has(String kind, String name) throws InterruptedException {
        return list(kind).stream().anyMatch(each -> each.path("name").asText().equals(name));
    }

    void put(Record body, String... path) throws InterruptedException {
        client().call(AdminClient.put(request(path), body));
    }

    <T extends Record> T post(Record body, Class<T> type, String... path) throws InterruptedException {
        return client().call(AdminClient.post(request(path), body), type);
    }

    void delete(String... path) throws InterruptedException {
        client().call(request(path).DELETE());
    }

    Output out() {
        return out;
    }

    void report(String sentence) {
        out.either(new Done(sentence), sentence);
    }

    /** The table has a column for each of the fields. */
    void show(List<JsonNode> items, Table table, String... fields) {
        if (out.wantsJson()) {
            out.json(new Listing(items));
        } else {
            items.forEach(item -> table.row(
                    Stream.of(fields).map(field -> cell(item.path(field))).toArray()));
            out.table(table);
        }
    }

    private static String cell(JsonNode value) {
        return value.isArray() ? items(value).map(JsonNode::asText).collect(Collectors.joining(",")) : value.asText();
    }

    private HttpRequest.Builder request(String... path) {
        return client().request(Stream.of(path).map(PathSegment::escape).collect(Collectors.joining("/", "/api/", "")));
    }

    private AdminClient client() {
        if (client == null) {
            client = flags.client();
        }
        return client;
    }

    private static JsonNode parse(byte[] answer) {
        try {
            return new ObjectMapper().readTree(answer);
        } catch (IOException e) {
            throw new IllegalStateException("the server's answer is not JSON", e);
        }
    }
}
