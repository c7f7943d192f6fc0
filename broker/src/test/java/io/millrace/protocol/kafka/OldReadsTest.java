package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.message.Excerpt;
import io.millrace.node.Caller;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;

class OldReadsTest extends StreamFixture {
    @Test
    void liveTrafficGoesOnWhileTheDiskStallsAReadOfOldRecords() throws Exception {
        String topic = topic(Map.of());
        fill(producer(), topic, 1, 3);
        closeClients();
        server.restart();
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
        closedLater(thread::shutdown);
        Caller inside = new Caller(server.node(), new Connect("/", "guest"), thread, () -> {});
        CompletableFuture<String> disk = new CompletableFuture<>();
        closedLater(() -> disk.complete("done"));
        var unused = inside.read(true, disk::join);

        var replaying = reader(topic);
        var live = reader(topic);
        live.seek(partitionOf(live), 1);
        var producer = producer();
        fill(producer, topic, 1, 4);
        assertThat(values(live, 1)).containsExactly("xxxx");

        // So does a reader whose next records a checkpoint has just moved to the disk.
        fill(producer, topic, 1, 5);
        await().until(() -> !isInMemory(inside, topic, 2));
        var late = reader(topic);
        late.seek(partitionOf(late), 2);
        assertThat(replaying.poll(Duration.ofMillis(200))).isEmpty();
        assertThat(values(late, 1)).containsExactly("xxxxx");
        assertThat(replaying.poll(Duration.ZERO)).isEmpty();

        disk.complete("done");
        assertThat(values(replaying, 3)).containsExactly("xxx", "xxxx", "xxxxx");
    }

    private static boolean isInMemory(Caller inside, String topic, long offset) {
        return inside.query(host -> {
                    try (Excerpt excerpt = host.partition(new PartitionRef(StreamRef.named(topic), 0))
                            .excerpt(offset, offset + 1, 1)) {
                        return excerpt.isInMemory();
                    }
                })
                .join();
    }
}
