package io.millrace.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

/** One node's HTTP port. A node that is down or frozen is expected here, so silence is an answer, not an error. */
public final class AdminClient {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration CHANGE_TIMEOUT = Duration.ofSeconds(60);
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("guest:guest".getBytes(UTF_8));

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final ObjectMapper json = new ObjectMapper();
    private final URI url;

    public AdminClient(int port) {
        url = URI.create("http://" + Ports.HOST + ":" + port);
    }

    public URI url() {
        return url;
    }

    public boolean isLive() {
        return send(request("/health/live")).isPresent();
    }

    public boolean isReady() {
        return send(request("/health/ready")).isPresent();
    }

    public Optional<ClusterStatus> status() {
        return send(request("/api/cluster").header("Authorization", LOGIN)).map(this::parse);
    }

    /** Returns false if the change was refused for now, or if its outcome is unknown. */
    public boolean add(int id, String address) {
        String body = json.createObjectNode().put("address", address).toString();
        return send(change(id)
                        .header("Content-Type", "application/json")
                        .PUT(HttpRequest.BodyPublishers.ofString(body)))
                .isPresent();
    }

    /** Returns false if the change was refused for now, or if its outcome is unknown. */
    public boolean remove(int id) {
        return send(change(id).DELETE()).isPresent();
    }

    private HttpRequest.Builder change(int id) {
        return request("/api/cluster/members/" + id)
                .header("Authorization", LOGIN)
                .timeout(CHANGE_TIMEOUT);
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(url.resolve(path)).timeout(READ_TIMEOUT);
    }

    /** Returns the body of a success, or nothing if it is worth asking again. */
    private Optional<String> send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            int code = response.statusCode();
            if (code / 100 == 2) {
                return Optional.of(response.body());
            }
            if (code == 409 || code == 503) {
                return Optional.empty();
            }
            throw new IllegalStateException(response + ": " + response.body());
        } catch (IOException silent) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while asking " + url, e);
        }
    }

    private ClusterStatus parse(String body) {
        try {
            return ClusterStatus.of(json.readTree(body));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
