package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.server.HttpCalls;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.List;

/** Calls a server's {@code /api/}. In the JSON that it is given, single quotes stand for double ones. */
record Http(TestServer server, String login) {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    record Answer(int status, String location, JsonNode json) {
        JsonNode succeeded() {
            assertThat(status).as(json.toString()).isBetween(200, 299);
            return json;
        }

        /** Returns the reason. */
        String failed(int expected) {
            assertThat(status).as(json.toString()).isEqualTo(expected);
            return json.path("reason").asText();
        }
    }

    Http(TestServer server) {
        this(server, HttpCalls.GUEST);
    }

    static JsonNode json(String text) {
        return parse(text.replace('\'', '"'));
    }

    static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> names(JsonNode list) {
        return list.valueStream().map(item -> item.path("name").asText()).toList();
    }

    JsonNode get(String path) {
        return call("GET", path, "").succeeded();
    }

    void put(String path, String body) {
        call("PUT", path, body).succeeded();
    }

    JsonNode post(String path, String body) {
        return call("POST", path, body).succeeded();
    }

    void delete(String path) {
        call("DELETE", path, "").succeeded();
    }

    Answer call(String method, String path, String body) {
        return send(method, path, body.replace('\'', '"').getBytes(UTF_8));
    }

    Answer send(String method, String path, byte[] body) {
        HttpResponse<String> response = HttpCalls.send(login, method, server.httpUrl() + "/api/" + path, body);
        return new Answer(
                response.statusCode(), response.headers().firstValue("location").orElse(""), parse(response.body()));
    }
}
