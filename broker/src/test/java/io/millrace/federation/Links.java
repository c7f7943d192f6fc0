package io.millrace.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.admin.Json;
import io.millrace.server.HttpCalls;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** Sets links up, and looks at them, over a server's HTTP port. */
record Links(String url, String login) {

    Links(String url) {
        this(url, HttpCalls.GUEST);
    }

    static String uri(int port) {
        return "amqp://guest:guest@127.0.0.1:" + port;
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(40)).pollInterval(Duration.ofMillis(20));
    }

    /** The terms are keys and values in turn. An end without a URI is local. */
    HttpResponse<String> tryToPut(String name, Object... terms) throws IOException {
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

    void put(String name, Object... terms) throws IOException {
        HttpResponse<String> answer = tryToPut(name, terms);
        assertThat(answer.statusCode()).as(answer.body()).isIn(201, 204);
    }

    JsonNode status(String name) {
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

    HttpResponse<String> send(String method, String path, String body) {
        return HttpCalls.send(login, method, url + path, body);
    }
}
