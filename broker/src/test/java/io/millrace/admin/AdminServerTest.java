package io.millrace.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.node.Authenticator;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdminServerTest {
    private static final String LOGIN =
            "Authorization: Basic " + Base64.getEncoder().encodeToString("root:sésame:1".getBytes(UTF_8)) + "\r\n";
    private static final String LIVE = request("GET /health/live", "", "");
    private static final String ADD = request("PUT /api/cluster/members/4", LOGIN, "{\"address\":\"Four:25672\"}");

    private final FakeCluster cluster = new FakeCluster();
    private AdminServer server;
    private Listener listener;

    @BeforeEach
    void start() {
        listen(512, Duration.ofMinutes(5));
        server.attach(cluster);
    }

    @AfterEach
    void stop() {
        listener.close();
    }

    @Test
    void aStartingNodeIsLiveButNotReady() throws IOException {
        listener.close();
        listen(512, Duration.ofMinutes(5));

        assertThat(codes(ask(LIVE))).containsExactly(200);
        assertThat(ask(request("GET /health/ready", "", "")))
                .startsWith("HTTP/1.1 503")
                .contains("starting");
        assertThat(ask(ADD)).startsWith("HTTP/1.1 503").contains("starting");
    }

    @Test
    void readinessFollowsTheNodeAndLivenessDoesNot() throws IOException {
        assertThat(ask(request("GET /health/ready?probe=1", "", ""))).startsWith("HTTP/1.1 200");

        cluster.whyNotReady = "no \"majority\"\r\n";

        assertThat(ask(request("GET /health/ready", "", "")))
                .startsWith("HTTP/1.1 503")
                .endsWith("{\"status\":\"failed\",\"reason\":\"no \\\"majority\\\"\\r\\n\"}");
        assertThat(ask(LIVE)).startsWith("HTTP/1.1 200").endsWith("{\"status\":\"ok\"}");
    }

    @Test
    void theStatusIsJsonInSnakeCase() throws IOException {
        assertThat(ask(request("GET /api/cluster", LOGIN, "")))
                .contains("content-type: application/json", "x-content-type-options: nosniff")
                .doesNotContainIgnoringCase("access-control")
                .contains("{\"node\":2,\"leader\":1,\"term\":7,\"feature_level\":1,\"members\":[")
                .contains("{\"id\":2,\"address\":\"[::1]:25682\",\"role\":\"catching_up\",\"votes\":true,"
                        + "\"ready\":false,\"lag\":1200,\"feature_level\":1,\"safe_to_stop\":true}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Basic", "Basic !!!", "Basic cm9vdA==", "Basic cm9vdDp3cm9uZw==", "Bearer x"})
    void theApiNeedsTheLogin(String login) throws IOException {
        String header = "Authorization: " + login + "\r\n";
        String answers = ask(request("GET /api/cluster", header, "")
                + request("HEAD /api/cluster", header, "")
                + ADD.replace(LOGIN, header)
                + request("DELETE /api/cluster/members/1", "", ""));

        assertThat(codes(answers)).containsExactly(401, 401, 401, 401);
        assertThat(answers).contains("www-authenticate: Basic");
        assertThat(cluster.changes).isEmpty();
    }

    @Test
    void aRefusalIsAConflictAndABugIsNotShown() throws IOException {
        cluster.outcome = CompletableFuture.failedFuture(new IllegalStateException("node 4 is not running"));
        assertThat(ask(ADD))
                .startsWith("HTTP/1.1 409")
                .endsWith("{\"error\":\"conflict\",\"reason\":\"node 4 is not running\"}");

        cluster.outcome = CompletableFuture.failedFuture(new ArithmeticException("inner detail"));
        assertThat(ask(ADD)).startsWith("HTTP/1.1 500").doesNotContain("inner detail");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 | GET /nowhere                      | ''
            404 | GET /health%2Flive                | ''
            404 | OPTIONS *                         | ''
            405 | POST /health/live                 | ''
            405 | GET /api/cluster/members/1        | ''
            400 | GET /health/%zz                   | ''
            400 | DELETE /api/cluster/members/0     | ''
            400 | DELETE /api/cluster/members/10000 | ''
            400 | DELETE /api/cluster/members/one   | ''
            400 | PUT /api/cluster/members/4        | ''
            400 | PUT /api/cluster/members/4        | null
            400 | PUT /api/cluster/members/4        | {}
            400 | PUT /api/cluster/members/4        | {"address":null}
            400 | PUT /api/cluster/members/4        | {"address":["a:1"]}
            400 | PUT /api/cluster/members/4        | {"address":"a"}
            400 | PUT /api/cluster/members/4        | {"address":"a\\nb:1"}
            400 | PUT /api/cluster/members/4        | {"address":"a:1"} {}
            400 | PUT /api/cluster/members/4        | {"address":"a:1","address":"b:1"}
            """)
    void aBadRequestGetsAJsonErrorAndKeepsItsConnection(int code, String line, String body) throws IOException {
        String answers = ask(request(line, LOGIN, body) + LIVE);

        assertThat(codes(answers)).containsExactly(code, 200);
        assertThat(answers).contains("{\"error\":\"");
        assertThat(cluster.changes).isEmpty();
    }

    @Test
    void headHasTheLengthButNoBody() throws IOException {
        assertThat(ask(request("HEAD /health/live", "", "")))
                .contains("content-length: 15")
                .endsWith("\r\n\r\n");
        assertThat(ask(request("PUT /health/live", "", ""))).contains("allow: GET, HEAD");
    }

    @Test
    void whatIsMalformedOrTooLargeIsRefusedInItsTurnAndEndsTheConnection() throws IOException {
        String large = "x".repeat(2000);
        String chunked = "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";

        assertThat(codes(ask(ADD + request("GET /" + large, "", "") + LIVE))).containsExactly(204, 414);
        assertThat(codes(ask(ADD + request("GET /", "A: " + large + "\r\n", "") + LIVE)))
                .containsExactly(204, 431);
        assertThat(codes(ask(ADD + request("PUT /", "", large) + LIVE))).containsExactly(204, 413);
        assertThat(codes(ask(ADD + chunked + "7d0\r\n" + large + "\r\n0\r\n\r\n" + LIVE)))
                .containsExactly(204, 413);
        assertThat(codes(ask(ADD + chunked + "zz\r\n" + LIVE))).containsExactly(204, 400);
        assertThat(codes(ask(ADD + "AMQP\0\0\11\1\r\n\r\n" + LIVE))).containsExactly(204, 400);
    }

    @Test
    void pipelinedRequestsWaitBehindAHeldOneUpToTheLimit() throws IOException {
        cluster.outcome = new CompletableFuture<>();
        try (Socket socket = send(ADD + request("DELETE /api/cluster/members/1", LOGIN, "") + LIVE.repeat(10))) {
            await().until(() -> !cluster.changes.isEmpty());
            assertThat(codes(ask(request("GET /api/cluster", LOGIN, "")))).containsExactly(200);
            assertThat(cluster.changes).containsExactly("add 4@four:25672");

            cluster.outcome.complete(null);

            assertThat(codes(rest(socket))).containsExactly(204, 204, 200, 200, 200);
            assertThat(cluster.changes).containsExactly("add 4@four:25672", "remove 1");
        }
    }

    @Test
    void aClientThatWaitsForLeaveToSendItsBodyGetsIt() throws IOException {
        String add = ADD.replace(LOGIN, LOGIN + "Expect: 100-continue\r\nConnection: close\r\n");
        int body = add.indexOf('{');
        String leave = "HTTP/1.1 100 Continue\r\n\r\n";
        try (Socket socket = send(add.substring(0, body))) {
            assertThat(socket.getInputStream().readNBytes(leave.length()))
                    .asString(UTF_8)
                    .isEqualTo(leave);
            socket.getOutputStream().write(add.substring(body).getBytes(UTF_8));

            assertThat(codes(rest(socket))).containsExactly(204);
        }
    }

    @Test
    void slowClientsAreClosedButAHeldAddIsNot() throws IOException {
        listener.close();
        listen(512, Duration.ofSeconds(1));
        server.attach(cluster);
        cluster.outcome = new CompletableFuture<>();
        try (Socket held = send(ADD)) {
            await().until(() -> !cluster.changes.isEmpty());
            try (Socket silent = send("");
                    Socket slow = send("GET /health/live HTTP/1.1\r\n");
                    Socket idle = send(LIVE)) {
                assertThat(rest(silent) + rest(slow)).isEmpty();
                assertThat(codes(rest(idle))).containsExactly(200);
            }

            cluster.outcome.complete(null);

            held.shutdownOutput();
            assertThat(codes(rest(held))).containsExactly(204);
        }
    }

    @Test
    void aConnectionOverTheCapIsClosedUntilAnotherLeaves() throws IOException {
        listener.close();
        listen(1, Duration.ofMinutes(5));
        try (Socket first = send(LIVE)) {
            assertThat(first.getInputStream().read()).isEqualTo('H');
            try (Socket second = send("")) {
                assertThat(rest(second)).isEmpty();
            }
        }
        await().ignoreExceptions().until(() -> ask(LIVE).startsWith("HTTP/1.1 200"));
    }

    @Test
    void answersThatNobodyReadsCannotPileUp() throws IOException {
        Response large = new Response(HttpResponseStatus.OK, Map.of(), new byte[16 << 20]);
        server.routes()
                .open(HttpMethod.GET, "/large", (request, parameters) -> CompletableFuture.completedFuture(large));
        String get = request("GET /large", "", "");

        try (Socket unread = new Socket()) {
            unread.setReceiveBufferSize(4_096);
            unread.connect(new InetSocketAddress(NetUtil.LOCALHOST4, listener.port()));
            unread.getOutputStream().write(get.getBytes(UTF_8));
            assertThat(unread.getInputStream().read()).isEqualTo('H');

            assertThat(codes(ask(get + LIVE))).containsExactly(503, 200);
        }

        await().until(() -> ask(get).length() > large.body().length);
    }

    @Test
    void aLongRequestHoldsUpNoOther() throws IOException {
        CompletableFuture<Boolean> begun = new CompletableFuture<>();
        CompletableFuture<Response> answer = new CompletableFuture<>();
        server.routes().guarded(HttpMethod.GET, "/long", (request, parameters) -> {
            begun.complete(true);
            return CompletableFuture.completedFuture(answer.join());
        });

        try (Socket slow = send(request("GET /long", LOGIN + "Connection: close\r\n", ""))) {
            begun.join();
            assertThat(codes(ask(request("GET /api/cluster", LOGIN, "")))).containsExactly(200);

            answer.complete(Response.noContent());
            assertThat(codes(rest(slow))).containsExactly(204);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/health/live?name=^(a|b){2}$", "http://test/health/live?a=b"})
    void aTargetIsTakenAsCurlAndProxiesSendIt(String target) throws IOException {
        assertThat(codes(ask(request("GET " + target, "", "")))).containsExactly(200);
    }

    private void listen(int maxConnections, Duration patience) {
        server = new AdminServer(
                Authenticator.only("root", "sésame:1"),
                new HttpLimits(maxConnections, patience, 5, 1000, 1000, 1000, 1 << 20));
        listener = new Listener(server::accept);
    }

    private String ask(String requests) throws IOException {
        try (Socket socket = send(requests)) {
            socket.shutdownOutput();
            return rest(socket);
        }
    }

    private Socket send(String requests) throws IOException {
        Socket socket = new Socket(NetUtil.LOCALHOST4, listener.port());
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(requests.getBytes(UTF_8));
        return socket;
    }

    private static String rest(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    private static String request(String line, String headers, String body) {
        return line + " HTTP/1.1\r\nHost: test\r\nContent-Length: " + body.length() + "\r\n" + headers + "\r\n" + body;
    }

    private static List<Integer> codes(String answers) {
        return Pattern.compile("HTTP/1\\.1 (\\d{3}) ")
                .matcher(answers)
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
    }
}
