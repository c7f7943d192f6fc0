package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BackupTest {
    private static final int MESSAGES = 300;

    private Path folder;
    private Path data;
    private Path backup;
    private long confirmedBefore;

    /** A writer adds each number to two queues in one transaction, before the backup and all through it. */
    @BeforeAll
    void takeBackupUnderTraffic(@TempDir Path temporary) throws Exception {
        folder = temporary;
        data = folder.resolve("data");
        backup = folder.resolve("backup");
        try (TestServer server = new TestServer(data)) {
            Channel channel = server.connect().createChannel();
            for (String queue : List.of("left", "right", "large")) {
                channel.queueDeclare(queue, true, false, false, null);
            }
            channel.txSelect();
            channel.basicPublish("", "large", null, new byte[3 << 20]);
            for (; confirmedBefore < MESSAGES; confirmedBefore++) {
                publishPair(channel, confirmedBefore);
            }
            channel.txCommit();
            server.connect().createChannel().basicGet("left", false);
            var taking = CompletableFuture.supplyAsync(
                    () -> Commands.run("backup", backup, "--url", server.httpUrl()), task -> new Thread(task).start());
            for (long next = MESSAGES; !taking.isDone(); next++) {
                publishPair(channel, next);
                channel.txCommit();
            }
            assertThat(taking.join().succeeded()).contains("holds all that was confirmed");
            assertThat(Commands.run("verify", data).failed()).contains("in use");
            assertThat(Commands.run("backup", backup, "--url", server.httpUrl()).failed())
                    .contains("is not empty");
        }
    }

    @Test
    void aRestoredServerIsAsItWasAtOneMoment() throws Exception {
        Path restored = folder.resolve("restored");
        Commands.run("restore", backup, "--data", restored).succeeded();
        Commands.run("verify", restored).succeeded();

        try (TestServer server = new TestServer(restored)) {
            Channel channel = server.connect().createChannel();
            assertThat(channel.messageCount("left"))
                    .isGreaterThanOrEqualTo(confirmedBefore)
                    .isEqualTo(channel.messageCount("right"));
            assertThat(channel.basicGet("left", true).getBody())
                    .as("it was unacknowledged")
                    .asString(UTF_8)
                    .isEqualTo("0");
            assertThat(channel.basicGet("large", true).getBody()).hasSize(3 << 20);
            server.restart();
            assertThat(server.connect().createChannel().messageCount("large")).isZero();
        }
    }

    @Test
    void aBackupFoundsAClusterButNeverJoinsOne() throws Exception {
        Path nodes = folder.resolve("cluster");
        Commands.run("restore", backup, "--data", nodes.resolve("node-1")).succeeded();
        try (LocalCluster cluster = new LocalCluster(nodes)) {
            assertThat(cluster.node(3)
                            .connect()
                            .createChannel()
                            .basicGet("large", false)
                            .getBody())
                    .hasSize(3 << 20);
            Commands.run(
                            "backup",
                            nodes.resolve("again"),
                            "--url",
                            cluster.node(3).httpUrl())
                    .succeeded();

            cluster.stop(1);
            Commands.run("verify", nodes.resolve("node-1")).succeeded();
            Files.move(nodes.resolve("node-1"), nodes.resolve("old"));
            Commands.run("restore", nodes.resolve("again"), "--data", nodes.resolve("node-1"))
                    .succeeded();
            assertThatThrownBy(() -> cluster.start(1))
                    .hasMessageContainingAll("is already in a cluster", "empty it to join");
        }
        assertThat(Commands.run(
                                "restore",
                                backup,
                                "--data",
                                nodes.resolve("new"),
                                "--node-id=2",
                                "--cluster=1@127.0.0.1:1,2@127.0.0.1:2")
                        .failed())
                .contains("node 2 cannot be restored by itself");
    }

    @Test
    void neitherDataNorABackupIsEverOverwritten() throws Exception {
        Map<Path, Integer> before = contents(data, backup);

        assertThat(Commands.run("restore", backup, "--data", data).failed()).contains("already holds");
        assertThatThrownBy(() -> new TestServer(backup)).hasMessageContaining("is a backup");
        assertThat(Commands.run("verify", data).succeeded()).contains("is sound");
        assertThat(Commands.run("verify", backup).succeeded()).contains("is sound");

        assertThat(contents(data, backup)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        ".segment, 30, at byte",
        ".segment, -20, at byte",
        ".sst, 30, offset",
        ".journal, 5, at byte 0",
        ".journal, 4100, at byte 4096",
        ".activity, 200, at byte"
    })
    void damageIsNamedByFileAndPosition(String suffix, int position, String place, @TempDir Path copy)
            throws Exception {
        Path file = damageCopy(data, copy, suffix, position);

        Commands verify = Commands.run("verify", copy);

        assertThat(verify.status()).isOne();
        assertThat(verify.out()).contains(file.getFileName().toString(), place);
    }

    @Test
    void aDamagedOrUnfinishedBackupRestoresNothing(@TempDir Path copy, @TempDir Path target) throws Exception {
        Path file = damageCopy(backup, copy, ".segment", 100_000);
        assertThat(Commands.run("restore", copy, "--data", target).failed())
                .contains("nothing was restored", file.toString());

        Files.delete(file);
        assertThat(Commands.run("verify", copy).out()).contains(file + " is missing");

        Files.delete(copy.resolve("backup.properties"));
        assertThat(Commands.run("restore", copy, "--data", target).failed()).contains("never finished");
        assertThat(contents(target)).containsOnlyKeys(target.resolve("lock"));
    }

    private static void publishPair(Channel channel, long number) throws IOException {
        channel.basicPublish("", "left", null, String.valueOf(number).getBytes(UTF_8));
        channel.basicPublish("", "right", null, String.valueOf(number).getBytes(UTF_8));
    }

    /** Flips a byte in the first file of a kind that is long enough. A negative position counts from its end. */
    private static Path damageCopy(Path from, Path to, String suffix, int position) throws IOException {
        Path damaged = null;
        for (Path file : files(from)) {
            Path copy = to.resolve(from.relativize(file));
            Files.createDirectories(copy.getParent());
            byte[] bytes = Files.readAllBytes(file);
            if (damaged == null && file.toString().endsWith(suffix) && bytes.length > position) {
                bytes[Math.floorMod(position, bytes.length)] ^= 0x55;
                damaged = copy;
            }
            Files.write(copy, bytes);
        }
        return requireNonNull(damaged);
    }

    private static Map<Path, Integer> contents(Path... folders) throws IOException {
        Map<Path, Integer> contents = new TreeMap<>();
        for (Path each : folders) {
            for (Path file : files(each)) {
                contents.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return contents;
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
