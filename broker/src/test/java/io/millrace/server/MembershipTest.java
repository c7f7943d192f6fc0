package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import io.millrace.faults.Ports;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How folders enter and leave a cluster, with all its nodes in this process. */
class MembershipTest {
    private final Ports ports = new Ports();
    private final Map<Integer, String> entries = new TreeMap<>();
    private final Map<Integer, TestServer> servers = new ConcurrentHashMap<>();
    private final StringWriter errors = new StringWriter();

    @TempDir
    private Path folder;

    @AfterEach
    void stopAll() {
        List.copyOf(servers.keySet()).forEach(this::stop);
    }

    @Test
    void aLoneNodeBringsItsMessagesIntoAClusterAndTheLastSurvivorTakesThemOut() throws Exception {
        try (TestServer lone = new TestServer(data(1))) {
            publish(lone, "alone");
        }
        start(1, 2, 3);
        publish(servers.get(2), "together");
        assertThat(channel(servers.get(3)).messageCount("q")).isEqualTo(2);
        stopAll();

        assertThatThrownBy(() -> new TestServer(data(3))).hasMessageContaining("belongs to a member of a cluster");
        assertThat(millrace("cluster", "recover", "--data", data(3).toString())).isEqualTo(2);
        assertThat(millrace("cluster", "recover", "--data", data(3).toString(), "--accept-data-loss"))
                .isZero();

        try (TestServer lone = new TestServer(data(3))) {
            assertThat(drain(lone)).containsExactly("alone", "together");
        }
    }

    @Test
    void onlyTheFounderMayBringData() {
        new TestServer(data(2)).close();
        enrol(1, 2, 3);

        assertThatThrownBy(() -> member(2)).hasMessageContainingAll("holds data from outside any cluster", "lowest id");
    }

    @Test
    void aMemberIsReplacedByOneWithAnotherId() throws Exception {
        start(1, 2, 3);
        publish(servers.get(1), "before");
        enrol(4);
        CompletableFuture<TestServer> joining = CompletableFuture.supplyAsync(() -> member(4));

        assertThat(cluster(2, "add", entries.get(4))).isZero();
        servers.put(4, joining.join());
        assertThat(cluster(4, "remove", "9")).isEqualTo(1);
        assertThat(errors.toString()).contains("node 9 is not a member");
        await().atMost(Duration.ofSeconds(30)).until(() -> cluster(4, "remove", "1") == 0);
        stop(1);
        await().atMost(Duration.ofSeconds(30)).until(() -> cluster(4, "status", "--safe-to-stop", "2") == 0);
        stop(2);

        await().atMost(Duration.ofSeconds(30)).until(() -> cluster(4, "status", "--safe-to-stop", "3") == 1);
        publish(servers.get(4), "after");
        assertThat(drain(servers.get(4))).containsExactly("before", "after");
    }

    @Test
    void aFolderServesOnlyTheNodeThatItBelongsTo() throws Exception {
        start(1, 2, 3);
        stopAll();

        assertThatThrownBy(() -> new TestServer(data(1), "node-id=2", members()))
                .hasMessageContaining("belongs to node 1, not to node 2");
    }

    private void enrol(int... ids) {
        IntStream.of(ids).forEach(id -> entries.put(id, id + "@" + TestServer.HOST + ":" + ports.take()));
    }

    /** None is ready before all run. */
    private void start(int... ids) {
        enrol(ids);
        IntStream.of(ids)
                .mapToObj(id ->
                        CompletableFuture.runAsync(() -> servers.put(id, member(id)), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private TestServer member(int id) {
        return new TestServer(data(id), "node-id=" + id, members());
    }

    private String members() {
        return "cluster.members=" + String.join(",", entries.values());
    }

    private void stop(int id) {
        servers.remove(id).close();
    }

    private Path data(int id) {
        return folder.resolve("node-" + id);
    }

    private int cluster(int asked, String... arguments) {
        return millrace(Stream.of(
                        List.of("cluster"),
                        List.of(arguments),
                        List.of("--url", servers.get(asked).httpUrl()))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    private int millrace(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(Writer.nullWriter()))
                .setErr(new PrintWriter(errors, true))
                .execute(arguments);
    }

    private static Channel channel(TestServer server) throws Exception {
        Channel channel = server.connect().createChannel();
        channel.queueDeclare("q", true, false, false, null);
        return channel;
    }

    private static void publish(TestServer server, String body) throws Exception {
        Channel channel = channel(server);
        channel.confirmSelect();
        channel.basicPublish("", "q", null, body.getBytes(UTF_8));
        channel.waitForConfirmsOrDie(30_000);
    }

    private static List<String> drain(TestServer server) throws Exception {
        return Bodies.drain(channel(server), "q");
    }
}
