package io.millrace.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.journal.Journal;
import io.millrace.message.Excerpt;
import io.millrace.protocol.kafka.records.BatchWriter;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFolder;
import io.millrace.sim.FakeTime;
import io.millrace.store.Export;
import io.millrace.store.Import;
import io.millrace.store.Store;
import io.millrace.store.activity.Recorder;
import io.millrace.store.table.Keys;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;

/** A store and an engine with their work in the background, on a fake disk, which a test steps by hand. */
final class StreamReplica {
    /** A record as a consumer gets it. */
    record Seen(long offset, String key, String value, long timestamp) {}

    private static final long NEVER = Long.MAX_VALUE;

    private final Dice dice;
    private final FakeDisk disk;
    private final FakeTableFolder tables = new FakeTableFolder();
    private final ArrayDeque<Runnable> background = new ArrayDeque<>();
    private final Budgets budgets;
    private Store store;
    private Engine engine;
    private Checkpointer checkpointer;
    private Compactor compactor;
    private Reply lastReply;
    private long nowMillis;

    /** @param memoryBytes for unsaved messages, and as much for keys */
    StreamReplica(Dice dice, long memoryBytes, Store.Sizes sizes) {
        this.dice = dice;
        this.disk = new FakeDisk(dice.fork());
        this.budgets = new Budgets(memoryBytes, 1 << 20, 50, 5, 1, 1, 1, 1, sizes, new Journal.Sizes(1, 1, 1));
        open();
    }

    Engine engine() {
        return engine;
    }

    /** Returns the answer to the last call so far. */
    Reply apply(Batch batch) {
        engine.apply(engine.appliedIndex() + 1, batch);
        checkpointer.noteBatch(engine.appliedIndex(), 1, nowMillis);
        return lastReply;
    }

    /** Lets a little time pass, and does one piece of work. */
    void step() {
        nowMillis += dice.below(20);
        switch (dice.below(3)) {
            case 0 -> checkpointer.step(nowMillis, Integer.MAX_VALUE);
            case 1 -> compactor.step(nowMillis);
            default -> runBackground();
        }
        store.takeFilesToDelete().forEach(disk::delete);
    }

    /** Works until nothing is due for a second. */
    void settle() {
        for (int steps = 0; ; steps++) {
            assertThat(steps).as("steps taken to settle").isLessThan(1_000_000);
            if (!runBackground() && !checkpointer.step(nowMillis, Integer.MAX_VALUE) && !compactor.step(nowMillis)) {
                store.takeFilesToDelete().forEach(disk::delete);
                long dueMillis = Math.min(checkpointer.dueMillis(), compactor.dueMillis());
                if (dueMillis == NEVER || dueMillis > nowMillis + 1_000) {
                    return;
                }
                nowMillis = Math.max(nowMillis, dueMillis);
            }
        }
    }

    /** Without a batch, as on an idle broker. */
    void idle(long millis) {
        nowMillis += millis;
        settle();
    }

    void cutPower() {
        disk.cutPower();
        open();
    }

    /** Takes the peer's last checkpoint. */
    void copy(StreamReplica peer) {
        while (peer.checkpointer.isRunning()) {
            peer.step();
        }
        try (Export export = peer.store.export();
                Import attempt = new Import(disk, tables, budgets.store())) {
            for (Import.Next next = attempt.advance(null); !(next instanceof Import.Done); ) {
                next = attempt.advance(next instanceof Import.Ask ask ? export.answer(ask.request()) : null);
            }
        }
        cutPower();
    }

    long segmentBytes() {
        return disk.list("segments").stream()
                .mapToLong(name -> disk.open("segments/" + name).size())
                .sum();
    }

    /** Those beside the engine's objects and the list of segments. */
    int otherRows() {
        return tables.open().scan(Keys.of(3), Keys.of(0xFF), Integer.MAX_VALUE).size();
    }

    /** Null if it is not there. */
    PartitionView partition(PartitionRef partition) {
        HostView host = engine.view("/");
        return host == null ? null : host.partition(partition);
    }

    /** Fetches a partition in small steps, as a consumer of committed records does. */
    List<Seen> read(PartitionRef ref) {
        PartitionView partition = partition(ref);
        List<Seen> seen = new ArrayList<>();
        for (long offset = partition.start(); offset < partition.stableEnd(); ) {
            long next = fetch(partition, offset, seen);
            assertThat(next).as("the position after a fetch").isGreaterThan(offset);
            offset = next;
        }
        return seen;
    }

    private long fetch(PartitionView partition, long from, List<Seen> seen) {
        int maxBytes = dice.pick(1, 1_000, 100_000);
        try (Excerpt excerpt = partition.excerpt(from, partition.stableEnd(), maxBytes)) {
            List<PartitionView.Aborted> aborted = new ArrayList<>(partition.abortedIn(from, excerpt.end()));
            BatchWriter writer = new BatchWriter(Unpooled.buffer(), excerpt);
            writer.addUpTo(maxBytes, true);
            Set<Long> aborting = new HashSet<>();
            long next = from;
            for (RecordBatch batch : writer.records().batches()) {
                batch.ensureValid();
                for (PartitionView.Aborted each : List.copyOf(aborted)) {
                    if (each.firstOffset() <= batch.lastOffset() && aborted.remove(each)) {
                        aborting.add(each.producerId());
                    }
                }
                for (Record record : batch) {
                    if (batch.isControlBatch()) {
                        if (ControlRecordType.parse(record.key()) == ControlRecordType.ABORT) {
                            aborting.remove(batch.producerId());
                        }
                    } else if (record.offset() >= from && !aborting.contains(batch.producerId())) {
                        seen.add(new Seen(
                                record.offset(), text(record.key()), text(record.value()), record.timestamp()));
                    }
                }
                next = batch.nextOffset();
            }
            return next;
        }
    }

    private static String text(ByteBuffer bytes) {
        return bytes == null ? null : UTF_8.decode(bytes).toString();
    }

    private boolean runBackground() {
        Runnable task = background.poll();
        if (task != null) {
            task.run();
        }
        return task != null;
    }

    private void open() {
        background.clear();
        store = new Store(disk, tables.open(), budgets.store());
        engine = new Engine(
                store,
                (client, effect) -> lastReply = effect instanceof Effect.Answer answer ? answer.reply() : null,
                Set.of());
        store.deleteStrayFiles();
        checkpointer = new Checkpointer(store, budgets, new FakeTime(), Recorder.off(), background::add);
        compactor = new Compactor(engine, checkpointer, budgets, background::add);
    }
}
