package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.millrace.server.LocalCluster;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * Given {@code NAME}, writes {@code NAME.zip} with the folders of three members as {@code kill -9} left them, and
 * {@code NAME.txt} with what this release reads of Raft's state in them.
 */
public final class SavedClusterWriter {
    static final String QUEUE = "kept";
    static final String EXCLUSIVE_QUEUE = "private";
    static final String LARGE_BODY = "large".repeat(1_000);

    private static final Duration UNTIL_CHECKPOINT = Duration.ofSeconds(7);

    private SavedClusterWriter() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = SavedFolders.leftBy(Victim.class);
        Path zip = Path.of(arguments[0] + ".zip");
        SavedFolders.zip(folder, zip);
        String state = RaftState.describe(folder);
        if (!Stream.of("BATCH", "ANCHOR", "MEMBERSHIP", "outgoing").allMatch(state::contains)) {
            Files.delete(zip);
            throw new IllegalStateException("a checkpoint came just before the kill; try again\n" + state);
        }
        Files.writeString(Path.of(arguments[0] + ".txt"), state);
    }

    static void publish(TestServer node, String body) throws Exception {
        Channel channel = node.connect().createChannel();
        channel.queueDeclare(QUEUE, true, false, false, null);
        channel.confirmSelect();
        channel.basicPublish("", QUEUE, null, body.getBytes(UTF_8));
        channel.waitForConfirmsOrDie(30_000);
    }

    static final class Victim {
        private Victim() {}

        public static void main(String[] arguments) throws Exception {
            SavedFolders.workUntilKilled(() -> leave(Path.of(arguments[0])));
        }

        private static void leave(Path folder) throws Exception {
            // The founder brings data, so the others begin with a checkpoint that they have fetched.
            try (TestServer lone = new TestServer(RaftState.dataOf(folder, 1))) {
                publish(lone, "alone");
                publish(lone, LARGE_BODY);
            }
            LocalCluster cluster = new LocalCluster(folder);

            // Another leader, and so a later term.
            cluster.stop(1);
            cluster.start(1);
            publish(cluster.node(2), "checkpointed");
            Channel channel = cluster.node(2).connect().createChannel();
            channel.queueDeclare(EXCLUSIVE_QUEUE, false, true, false, null);
            assertThat(channel.basicGet(QUEUE, false)).isNotNull();
            Thread.sleep(UNTIL_CHECKPOINT.toMillis());

            // One voter takes the place of another, in entries that no manifest covers yet.
            cluster.stop(3);
            delete(RaftState.dataOf(folder, 3));
            cluster.start(3);
            publish(cluster.node(3), "journaled");
        }

        private static void delete(Path folder) throws IOException {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
