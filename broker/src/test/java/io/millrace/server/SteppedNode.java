package io.millrace.server;

import io.millrace.engine.command.Connect;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.LocalJournal;
import io.millrace.node.Budgets;
import io.millrace.node.Link;
import io.millrace.node.Node;
import io.millrace.node.NodeSettings;
import io.millrace.node.Platform;
import io.millrace.protocol.kafka.api.KafkaSettings;
import io.millrace.sim.FakeTime;
import io.millrace.store.activity.ActivityLimits;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.LocalDisk;
import io.millrace.store.table.RocksTableFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** A real lone node with the server's settings, on the caller's thread and clock. */
public final class SteppedNode implements AutoCloseable {
    private static final Budgets BUDGETS = Budgets.forMachine(64 << 20, 64 << 20, 0);

    private final FakeTime time = new FakeTime();
    private final ArrayDeque<Runnable> reads = new ArrayDeque<>();
    private final ServerOptions options;
    private final Disk disk;
    private final Node node;

    public SteppedNode(Path folder, Map<String, String> settings) {
        options = ServerOptions.of(new Settings(settings, Map.of(), null));
        disk = new LocalDisk(folder);
        Platform platform = new Platform(
                disk,
                new RocksTableFolder(folder),
                (checkpointIndex, sizes, listener) -> new LocalJournal(
                        new JournalFolder(disk, sizes, Runnable::run, new Random(1)), 1, checkpointIndex),
                time,
                Runnable::run,
                reads::add,
                reads::add,
                new Random(1));
        node = new Node(
                platform, new NodeSettings(1, options.engine(), Set.of(), BUDGETS, ActivityLimits.OFF), () -> {});
        pass(Duration.ZERO);
        var unused = node.announce(new TreeMap<>(Map.of("PLAINTEXT", "localhost:9092")));
        pass(Duration.ZERO);
    }

    public Node node() {
        return node;
    }

    public KafkaSettings kafkaSettings() {
        return options.kafka().frontEnd();
    }

    /** Takes a turn of the node or else does one read, and returns whether there was anything to do. */
    public boolean step() {
        if (node.step()) {
            return true;
        }
        Runnable read = reads.poll();
        if (read != null) {
            read.run();
        }
        return read != null;
    }

    public void pass(Duration duration) {
        time.advance(duration.toMillis());
        for (boolean busy = true; busy; ) {
            busy = step();
        }
    }

    public List<String> segments() {
        return disk.list("segments");
    }

    /** Whether any client has memory reserved for its requests or responses. It finds out by asking for all there is. */
    public boolean hasReservations() {
        Link probe = node.connect(new Connect("/", "probe"), () -> {});
        pass(Duration.ZERO);
        probe.poll();
        probe.flush();
        Runnable release = probe.holdForSending(BUDGETS.outboundBytes());
        boolean isFree = probe.readBudget() > 0 && probe.reserve(2 * BUDGETS.inboundBytes(), true);
        release.run();
        probe.close();
        return !isFree;
    }

    @Override
    public void close() {
        node.close();
    }
}
