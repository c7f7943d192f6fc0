package io.millrace.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleFilesTest {
    private static final Pattern REFERENCE = Pattern.compile("(?:(?:href|src)=\"|from ')([^\"']+)");
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void thePageNeedsNoLoginAndMayLoadNothingFromElsewhere() throws Exception {
        HttpResponse<String> page = get(address("/"));

        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.headers().allValues("content-type")).containsExactly("text/html; charset=utf-8");
        assertThat(page.headers().firstValue("content-security-policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'")
                .doesNotContain("unsafe", "*");
    }

    /** It fails if a library's version changes in the pom alone. */
    @Test
    void allThatThePageLoadsIsServed() throws Exception {
        Deque<URI> wanted = new ArrayDeque<>(List.of(address("/")));
        Set<URI> seen = new HashSet<>(wanted);
        while (!wanted.isEmpty()) {
            URI file = wanted.remove();
            assertThat(file.toString()).startsWith(server.httpUrl());
            HttpResponse<String> answer = get(file);
            assertThat(answer.statusCode()).as(file.getPath()).isEqualTo(200);
            REFERENCE
                    .matcher(answer.body())
                    .results()
                    .map(match -> match.group(1))
                    .filter(reference -> reference.matches(".*\\.(js|css)"))
                    .map(file::resolve)
                    .filter(seen::add)
                    .forEach(wanted::add);
        }
        assertThat(seen).contains(address("/console/lib/uplot.js"), address("/console/views/trace.js"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"core/none.js", "core/main.txt", "%2E%2E/version.properties", "core/..%2Fcore%2Fmain.js"})
    void nothingElseIsServed(String name) throws Exception {
        assertThat(get(address("/console/" + name)).statusCode()).isEqualTo(404);
    }

    private static URI address(String path) {
        return URI.create(server.httpUrl() + path);
    }

    private static HttpResponse<String> get(URI address) throws Exception {
        return HTTP.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    }
}
