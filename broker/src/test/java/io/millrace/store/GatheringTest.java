package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GatheringTest {
    private static final int LOGS = 100;
    private static final int CHECKPOINTS = 200;
    private static final int BODY_BYTES = 50;
    private static final Store.Sizes SIZES = new Store.Sizes(100_000, 20_000);

    private final FakeDisk disk = new FakeDisk(new Dice(1));
    private final FakeTableFile table = new FakeTableFile();
    private final Map<String, Long> everWritten = new HashMap<>();

    @Test
    void manyBusyLogsKeepFewRunsAtTheCostOfAFewRewrites() {
        Store store = new Store(disk, table, SIZES);
        List<Log> logs = IntStream.range(0, LOGS).mapToObj(i -> new Log(store)).toList();
        Message message =
                new Message(Envelope.bare(Format.KAFKA_BATCH, new byte[0]), new Body.InMemory(new byte[BODY_BYTES]));
        long mostRuns = 0;
        for (int round = 0; round < CHECKPOINTS; round++) {
            for (Log log : logs) {
                log.append(new Entry(log.id() * CHECKPOINTS + round, message));
            }
            checkpoint(store);
            mostRuns = Math.max(mostRuns, store.segments().liveRuns());
        }

        assertThat(mostRuns).isLessThan(20L * LOGS);
        long firstBytes = everWritten.get(Segment.path(1)) * CHECKPOINTS;
        assertThat(everWritten.values().stream().mapToLong(bytes -> bytes).sum())
                .isLessThan(4 * firstBytes);

        Store restarted = new Store(disk, table, SIZES);
        for (Log log : restarted.loadLogs().values()) {
            for (int offset = 0; offset < CHECKPOINTS; offset++) {
                assertThat(log.read(offset).timeMillis()).isEqualTo(log.id() * CHECKPOINTS + offset);
            }
        }
        assertThat(restarted.segments().liveRuns()).isEqualTo(store.segments().liveRuns());
    }

    private void checkpoint(Store store) {
        Checkpoint checkpoint = store.beginCheckpoint(1, Long.MAX_VALUE);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
        checkpoint.install(Integer.MAX_VALUE);
        disk.list(Segment.FOLDER).stream()
                .map(name -> Segment.FOLDER + "/" + name)
                .forEach(path -> everWritten.put(path, disk.open(path).size()));
        store.takeFilesToDelete().forEach(disk::delete);
    }
}
