package io.millrace.admin.figures;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Base64;

/** Reads a server's HTTP port. */
public record Api(TestServer server, String login) {
    public record Answer(int status, String body) {}

    public Api(TestServer server) {
        this(server, "guest:guest");
    }

    public Answer get(String path) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) URI.create(server.httpUrl() + path).toURL().openConnection();
        call.setRequestProperty("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        try (InputStream body = call.getResponseCode() < 400 ? call.getInputStream() : call.getErrorStream()) {
            return new Answer(call.getResponseCode(), new String(body.readAllBytes(), UTF_8));
        }
    }

    public JsonNode json(String path) throws IOException {
        return new ObjectMapper().readTree(get(path).body());
    }
}
