package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.admin.ClusterApi;
import io.millrace.admin.Json;
import io.millrace.admin.MemberEntry;
import io.millrace.admin.QueueApi;
import io.millrace.admin.Response;
import io.millrace.node.ClusterStatus;
import io.millrace.tls.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Calls a node's HTTP port. A failure is an {@link IllegalStateException} with one line for the operator. */
final class AdminClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private static final int BAD_REQUEST = 400;
    private static final int UNAUTHORIZED = 401;
    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;

    record Failure(String error, String reason) {}

    private record Answer(int status, String version, byte[] body) {}

    private final String url;
    private final @Nullable String user;
    private final String password;
    private final Duration timeout;
    private final HttpClient http;

    /** The URL has no login, and no slash at its end. Without a user, the certificate says who calls. */
    AdminClient(String url, @Nullable String user, String password, Duration timeout, @Nullable SSLContext tls) {
        this.url = url;
        this.user = user;
        this.password = password;
        this.timeout = timeout;
        // Either a proxy or a redirect would hand the login to somebody else.
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(CONNECT_TIMEOUT);
        this.http = (tls == null ? builder : builder.sslContext(tls)).build();
    }

    static HttpRequest.Builder put(HttpRequest.Builder request, Record body) {
        return request.header("content-type", "application/json").PUT(BodyPublishers.ofString(Json.write(body)));
    }

    static HttpRequest.Builder post(HttpRequest.Builder request, Record body) {
        return request.header("content-type", "application/json").POST(BodyPublishers.ofString(Json.write(body)));
    }

    ClusterStatus status() throws InterruptedException {
        return call(request(ClusterApi.STATUS_PATH).GET(), ClusterStatus.class);
    }

    void add(MemberEntry member) throws InterruptedException {
        call(put(
                request(ClusterApi.MEMBERS_PATH + member.id()),
                new ClusterApi.NewMember(member.address().toString())));
    }

    void remove(int node) throws InterruptedException {
        call(request(ClusterApi.MEMBERS_PATH + node).DELETE());
    }

    HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
        return user == null
                ? request
                : request.header(
                        "authorization",
                        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
    }

    <T extends Record> T call(HttpRequest.Builder request, Class<T> type) throws InterruptedException {
        return Json.read(call(request), type)
                .orElseThrow(() -> new IllegalStateException("cannot read the answer that " + url + " gave"));
    }

    byte[] call(HttpRequest.Builder request) throws InterruptedException {
        Answer answer = exchange(request.build());
        if (answer.version().isEmpty()) {
            throw new IllegalStateException("the answer from " + url + " (HTTP " + answer.status()
                    + ") is not Millrace's; --url takes a node's HTTP port");
        }
        if (!answer.version().equals(Response.VERSION)) {
            throw new IllegalStateException(url + " has another version of the API; use the command of its release");
        }
        if (answer.status() / 100 == 2) {
            return answer.body();
        }
        Failure failure = Json.read(answer.body(), Failure.class).orElse(new Failure("", "no reason was given"));
        String reason = Terminal.printable(failure.reason());
        if (failure.error().equals("not_authorised")) {
            throw new IllegalStateException("not allowed: " + reason);
        }
        throw new IllegalStateException(
                switch (answer.status()) {
                    case UNAUTHORIZED ->
                        user == null
                                ? url + " refused the user that --cert names"
                                : url + " refused the login of '" + Terminal.printable(user)
                                        + "'; check --user and --password";
                    case BAD_REQUEST, NOT_FOUND, CONFLICT -> reason;
                    default -> "the server answered " + answer.status() + ": " + reason;
                });
    }

    /** The client's own timeout would not cover the body. */
    private Answer exchange(HttpRequest request) throws InterruptedException {
        String unknownOutcome = request.method().equals("GET")
                ? ""
                : "; the change may still happen" + whereItShows(request.uri().getRawPath());
        try {
            return http.sendAsync(request, BodyHandlers.ofInputStream())
                    .thenApplyAsync(AdminClient::read)
                    .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IllegalStateException(url + " did not answer within --timeout" + unknownOutcome, e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof ConnectException || e.getCause() instanceof HttpConnectTimeoutException) {
                throw new IllegalStateException("cannot reach " + url + "; check --url, and that the node runs", e);
            }
            SSLException refusal = Failures.within(e);
            if (refusal != null) {
                throw new IllegalStateException(
                        "cannot trust or reach " + url + ": " + Failures.explain(refusal) + "; check --ca and --cert",
                        e);
            }
            throw new IllegalStateException(
                    url + " hung up, or is not Millrace's HTTP port ("
                            + Terminal.printable(String.valueOf(e.getCause())) + ")" + unknownOutcome,
                    e);
        }
    }

    private static String whereItShows(String path) {
        if (path.contains(QueueApi.PATH)) {
            return ", as 'millrace queue status' will show";
        }
        return path.contains(ClusterApi.MEMBERS_PATH) ? ", as 'millrace cluster status' will show" : "";
    }

    private static Answer read(HttpResponse<InputStream> response) {
        try (InputStream body = response.body()) {
            String version =
                    response.headers().firstValue(Response.VERSION_HEADER).orElse("");
            return new Answer(response.statusCode(), version, version.isEmpty() ? new byte[0] : body.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
