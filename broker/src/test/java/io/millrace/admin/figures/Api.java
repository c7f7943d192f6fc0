package io.millrace.admin.figures;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.server.HttpCalls;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;

/** Reads a server's HTTP port. */
public record Api(TestServer server, String login) {
    public record Answer(int status, String body) {}

    public Api(TestServer server) {
        this(server, HttpCalls.GUEST);
    }

    public Answer get(String path) {
        HttpResponse<String> answer = HttpCalls.send(login, "GET", server.httpUrl() + path, "");
        return new Answer(answer.statusCode(), answer.body());
    }

    public JsonNode json(String path) throws IOException {
        return new ObjectMapper().readTree(get(path).body());
    }
}
