package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.admin.AdminServer;
import io.millrace.admin.FakeCluster;
import io.millrace.admin.Listener;
import io.millrace.node.Authenticator;
import io.millrace.node.ClusterStatus;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DuplexChannel;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final FakeCluster cluster = new FakeCluster();
    private final AdminServer server = new AdminServer(Authenticator.only("root", "a+b@c"));
    private final Listener listener = new Listener(server::accept);

    @BeforeEach
    void attach() {
        server.attach(cluster);
    }

    @AfterEach
    void stop() {
        listener.close();
    }

    @Test
    void statusIsATable() {
        assertThat(run("status")).isZero();
        assertThat(out.toString()).isEqualToNormalizingNewlines("""
                Node 1 leads, as node 2 sees it. Term 7, feature level 1.

                NODE  ADDRESS      ROLE         VOTES  READY  LAG   FEATURE LEVEL  SAFE TO STOP
                1     one:25672    leader       yes    yes    0     2              no
                2     [::1]:25682  catching up  yes    no     1200  1              yes
                3     three:25672  unreachable  no     no     -     -              yes
                """);
    }

    @Test
    void statusSaysWhenThereIsNoLeader() {
        cluster.status = new ClusterStatus(2, 0, 7, 1, List.of());

        assertThat(run("status")).isZero();
        assertThat(out.toString()).startsWith("There is no leader");
    }

    @Test
    void statusCanBeJson() {
        cluster.status = new ClusterStatus(2, 0, 7, 1, List.of());

        assertThat(run("status", "--json")).isZero();
        assertThat(out.toString().lines())
                .containsExactly("{\"node\":2,\"leader\":0,\"term\":7,\"feature_level\":1,\"members\":[]}");
    }

    @Test
    void onlyANodeThatIsSafeToStopGivesZero() {
        assertThat(run("status", "--safe-to-stop", "2")).isZero();
        assertThat(run("status", "--safe-to-stop", "1")).isOne();
        assertThat(run("status", "--safe-to-stop", "9")).isOne();
        assertThat(err.toString())
                .contains("node 1 is not safe to stop", "has no node 9")
                .hasLineCount(2);
    }

    @Test
    void membersAreAddedAndRemoved() {
        assertThat(run("add", "4@[0:0::1]:25702")).isZero();
        assertThat(run("remove", "3")).isZero();

        assertThat(cluster.changes).containsExactly("add 4@[::1]:25702", "remove 3");
        assertThat(err.toString()).contains("waits for it to catch up");
        assertThat(out.toString()).contains("Node 4 has caught up", "Node 3 is no longer");
    }

    @Test
    void aChangeThatTimesOutMayStillHappen() {
        cluster.outcome = new CompletableFuture<>();

        assertThat(run("add", "4@four:1", "--timeout", "50ms")).isOne();
        assertThat(err.toString())
                .contains("did not answer", "may still happen")
                .hasLineCount(2);
    }

    @Test
    void theServersTextCannotSteerTheTerminal() {
        String text = "a\033[2J\u009b\u202eb\nc";
        cluster.outcome = CompletableFuture.failedFuture(new IllegalStateException(text));
        cluster.status = new ClusterStatus(
                1,
                1,
                1,
                1,
                List.of(new ClusterStatus.Member(1, text, ClusterStatus.Role.LEADER, true, true, 0, 1, true)));

        assertThat(run("remove", "3")).isOne();
        assertThat(run("status")).isZero();
        assertThat(run("status", "--json")).isZero();

        assertThat(err.toString().lines()).containsExactly("millrace: a[2Jb c");
        assertThat(out.toString()).contains("a[2Jb c").matches("[ -~\\r\\n]*");
    }

    @Test
    void aLoginMayBeInTheUrlAndAFlagBeatsIt() {
        String url = "http://root:a+b%40c@127.0.0.1:" + listener.port() + "/";

        assertThat(execute("status", "--url", url)).isZero();
        assertThat(execute("status", "--url", url, "--password", "wrong")).isOne();
        assertThat(err.toString())
                .contains("refused the login of 'root'")
                .doesNotContain("wrong", "a+b")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"amqp://me:secret@", "http://me:secret word@", "http://me:secret@2@"})
    void aBadUrlIsRefusedWithoutShowingItsPassword(String start) {
        assertThat(execute("status", "--url", start + "127.0.0.1:" + listener.port()))
                .isEqualTo(2);
        assertThat(err.toString()).contains("--url").doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "add, four:1, ID@HOST:PORT",
        "add, 4@four, needs a port",
        "remove, 0, from 1 to 9999",
        "status, --safe-to-stop=x, from 1 to 9999",
        "status, --timeout=5, with its unit"
    })
    void aBadArgumentIsExplained(String command, String argument, String explanation) {
        assertThat(run(command, argument)).isEqualTo(2);
        assertThat(err.toString()).contains(explanation).doesNotContain("Exception");
        assertThat(cluster.changes).isEmpty();
    }

    @Test
    void anUnreachableServerIsNamed() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(TestServer.address(), 0));
            String url = "http://127.0.0.1:" + notListening.getLocalPort();

            assertThat(execute("status", "--url", url)).isOne();
            assertThat(err.toString())
                    .startsWith("millrace: cannot reach " + url)
                    .hasLineCount(1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}",
                "HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n",
                "HTTP/1.1 307 Moved\r\nLocation: OUR_URL/api/cluster/members/3\r\nContent-Length: 0\r\n\r\n",
                "AMQP\0\0\11\1",
                "\033[2J\r\n\r\n",
                ""
            })
    void anotherProgramsAnswerIsNotTakenForSuccess(String answer) {
        try (Listener other = answering(answer.replace("OUR_URL", url(listener)))) {
            assertThat(execute("remove", "3", "--url", url(other), "--user=root", "--password=a+b@c"))
                    .isOne();
            assertThat(err.toString()).contains("is not Millrace's").matches("[ -~]*\\R");
            assertThat(cluster.changes).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"<html>", "{}", "{\"node\":1,\"leader\":1,\"term\":1,\"feature_level\":1,\"members\":[null]}"})
    void aStatusThatIsIncompleteIsAnError(String body) {
        try (Listener other = answering("HTTP/1.1 200 OK\r\nMillrace-Api: 1\r\n\r\n" + body)) {
            assertThat(execute("status", "--url", url(other))).isOne();
            assertThat(err.toString()).contains("cannot read the answer").hasLineCount(1);
        }
    }

    private int run(String... arguments) {
        return execute(Stream.concat(
                        Stream.of(arguments), Stream.of("--url", url(listener), "--user=root", "--password=a+b@c"))
                .toArray(String[]::new));
    }

    private int execute(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of("cluster"), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static String url(Listener listener) {
        return "http://127.0.0.1:" + listener.port();
    }

    private static Listener answering(String answer) {
        return new Listener(socket -> socket.pipeline().addLast(new SimpleChannelInboundHandler<Object>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, Object request) {
                context.writeAndFlush(Unpooled.copiedBuffer(answer, UTF_8)).addListener(written -> {
                    var unused = ((DuplexChannel) socket).shutdownOutput();
                });
            }
        }));
    }
}
