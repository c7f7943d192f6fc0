package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.concurrent.TimeUnit;

/** Calls a server's HTTP port. A login is written as {@code user:password}. */
public final class HttpCalls {
    public static final String GUEST = "guest:guest";

    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private HttpCalls() {}

    public static HttpResponse<String> send(String login, String method, String url, String json) {
        return send(login, method, url, json.getBytes(UTF_8));
    }

    public static HttpResponse<String> send(String login, String method, String url, byte[] json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .header("content-type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(json))
                .build();
        return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .orTimeout(60, TimeUnit.SECONDS)
                .join();
    }
}
