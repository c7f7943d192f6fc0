package io.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Calls SQS's JSON protocol, unsigned. */
final class SqsClient {
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

    private final ObjectMapper json = new ObjectMapper();
    private final HttpClient http;
    private final Duration timeout;

    SqsClient(Duration timeout) {
        this.timeout = timeout;
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .executor(Runnable::run)
                .build();
    }

    ObjectNode newRequest() {
        return json.createObjectNode();
    }

    JsonNode call(SqsEndpoint endpoint, String action, ObjectNode request) throws InterruptedException {
        try {
            HttpResponse<byte[]> response = http.send(
                    HttpRequest.newBuilder(endpoint.uri())
                            .timeout(timeout.plus(LONGEST_POLL))
                            .header("Content-Type", "application/x-amz-json-1.0")
                            .header("X-Amz-Target", "AmazonSQS." + action)
                            .POST(HttpRequest.BodyPublishers.ofByteArray(json.writeValueAsBytes(request)))
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() != 200) {
                String text = new String(response.body(), 0, Math.min(response.body().length, 300), UTF_8);
                throw new IOException("status " + response.statusCode() + ", " + text.replaceAll("\\p{Cntrl}", " "));
            }
            return json.readTree(response.body());
        } catch (IOException e) {
            throw BenchException.of(action + " failed on " + endpoint, e);
        }
    }
}
