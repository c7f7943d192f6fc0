package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Calls a server's {@code /api/}. In the JSON that it is given, single quotes stand for double ones. */
record Http(TestServer server, String login) {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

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
        this(server, "guest:guest");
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
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.httpUrl() + "/api/" + path))
                .header("authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .header("content-type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        HttpResponse<String> response = CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .orTimeout(30, TimeUnit.SECONDS)
                .join();
        return new Answer(
                response.statusCode(), response.headers().firstValue("location").orElse(""), parse(response.body()));
    }
}
