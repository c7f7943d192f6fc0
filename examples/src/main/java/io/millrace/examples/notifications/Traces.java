package io.millrace.examples.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;

/** Asks the broker's HTTP API what happened to a message, as {@code millrace trace} does. */
final class Traces {
    /** @param event such as {@code published}, {@code delivered} or {@code dead_lettered} */
    record Step(String event, List<String> queues, String detail) {
        @Override
        public String toString() {
            return event + " " + queues + " " + detail;
        }
    }

    private final HttpClient http = HttpClient.newHttpClient();
    private final ObjectMapper json = new ObjectMapper();
    private final URI server;
    private final String login;

    Traces(URI server, String user, String password) {
        this.server = server;
        this.login = "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    List<Step> of(String messageId) throws IOException, InterruptedException {
        URI route = server.resolve("/api/trace?id=" + URLEncoder.encode(messageId, UTF_8));
        HttpRequest request = HttpRequest.newBuilder(route)
                .header("Authorization", login)
                .timeout(Duration.ofSeconds(15))
                .build();
        HttpResponse<String> answer = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != 200) {
            throw new IOException("the trace failed: " + answer.body());
        }
        JsonNode events = json.readTree(answer.body()).at("/messages/0/events");
        return events.valueStream().map(Traces::step).toList();
    }

    private static Step step(JsonNode event) {
        return new Step(
                event.path("event").asText(),
                event.path("at").findValuesAsText("name"),
                event.path("detail").asText());
    }
}
