package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.admin.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** Sets links up, and looks at them, over a server's HTTP port. */
record Links(String url, String login) {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Links(String url) {
        this(url, "guest:guest");
    }

    static String uri(int port) {
        return "amqp://guest:guest@127.0.0.1:" + port;
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(40)).pollInterval(Duration.ofMillis(20));
    }

    /** The terms are keys and values in turn. An end without a URI is local. */
    HttpResponse<String> tryToPut(String name, Object... terms) throws IOException, InterruptedException {
        Map<Object, Object> value =
                new HashMap<>(Map.of("src-uri", "amqp://", "dest-uri", "amqp://", "reconnect-delay", 1));
        for (int i = 0; i < terms.length; i += 2) {
            value.put(terms[i], terms[i + 1]);
        }
        return send(
                "PUT",
                "/api/parameters/shovel/%2F/" + name,
                new ObjectMapper().writeValueAsString(Map.of("value", value)));
    }

    void put(String name, Object... terms) throws IOException, InterruptedException {
        HttpResponse<String> answer = tryToPut(name, terms);
        assertThat(answer.statusCode()).as(answer.body()).isIn(201, 204);
    }

    JsonNode status(String name) throws IOException, InterruptedException {
        return Json.tree(send("GET", "/api/shovels/vhost/%2F/" + name, "").body());
    }

    JsonNode awaitState(String name, String state) {
        return soon().until(
                        () -> status(name),
                        status -> status.path("state").asText().equals(state));
    }

    void awaitGone(String name) {
        soon().until(() -> status(name).has("error"));
    }

    HttpResponse<String> send(String method, String path, String body) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .header("authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                        .header("content-type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
