package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFolder;
import io.millrace.sim.Messages;
import io.millrace.store.table.Keys;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.UnaryOperator;

/** A store that follows a {@link Script}, and checkpoints at times of its own. */
final class Replica {
    static final Store.Sizes SIZES = new Store.Sizes(30_000, 8_000);

    private static final int INDEX_TAG = 0xFF;

    final FakeDisk disk;
    final FakeTableFolder tables = new FakeTableFolder(this::beforeChange);

    private final Script script;
    private final Dice dice;
    private final Messages messages = new Messages();
    private Store store;
    private Map<Long, Log> logs;
    private int index;
    private int changesUntilCut;

    static final class PowerCut extends Error {}

    Replica(Script script, Dice dice) {
        this.script = script;
        this.dice = dice.fork();
        this.disk = new FakeDisk(dice.fork());
        disk.beforeEachChange(this::beforeChange);
        restart();
    }

    /** Goes on to a journal index, and ends with a checkpoint. */
    Replica runTo(int target) {
        while (index < target) {
            apply(script.at(++index));
            store.table().insert(Keys.of(INDEX_TAG, index), new byte[] {1});
            if (dice.oneIn(15)) {
                checkpoint();
            }
        }
        checkpoint();
        return this;
    }

    void checkpoint() {
        Checkpoint checkpoint = store.beginCheckpoint(index, Long.MAX_VALUE);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
        checkpoint.install(Integer.MAX_VALUE);
        store.takeFilesToDelete().forEach(disk::delete);
    }

    Export export() {
        return store.export();
    }

    /** Takes a peer's checkpoint and starts from it after a power cut. Returns the bytes that the peer sent. */
    long copy(Replica peer) {
        try (Export export = peer.export()) {
            return copy(export, export::answer);
        }
    }

    long copy(Export export, UnaryOperator<byte[]> wire) {
        store.close();
        long bytes = transfer(new Import(disk, tables, SIZES), export, wire);
        changesUntilCut = 0;
        disk.cutPower();
        restart();
        assertThat(index).isEqualTo(export.index());
        store.deleteStrayFiles();
        return bytes;
    }

    static long transfer(Import attempt, Export export, UnaryOperator<byte[]> wire) {
        try (attempt) {
            long bytes = 0;
            Import.Next next = attempt.advance(null);
            while (!(next instanceof Import.Done)) {
                byte[] answer = next instanceof Import.Ask ask ? wire.apply(ask.request()) : null;
                bytes += answer == null ? 0 : answer.length;
                next = attempt.advance(answer);
            }
            assertThat(next).isEqualTo(new Import.Done(export.index()));
            return bytes;
        }
    }

    void cutPowerAtChange(int number) {
        changesUntilCut = number;
    }

    /** Opens the last checkpoint, and checks it against the script. */
    void restart() {
        store = new Store(disk, tables.open(), SIZES);
        logs = store.loadLogs();
        index = (int) store.checkpointIndex();
        verify();
    }

    void verify() {
        Map<Long, SortedMap<Long, byte[]>> wanted = script.wantedAt(index);
        assertThat(logs.keySet()).isEqualTo(wanted.keySet());
        wanted.forEach((id, bodies) -> {
            assertThat(logs.get(id).size()).isEqualTo(bodies.size());
            bodies.forEach((offset, body) -> assertThat(
                            bytesOf(logs.get(id).read(offset).message().body()))
                    .isEqualTo(body));
        });
        assertThat(store.table().scan(Keys.of(INDEX_TAG), Keys.of(INDEX_TAG, Long.MAX_VALUE), Integer.MAX_VALUE))
                .hasSize(index);
    }

    List<String> files() {
        return disk.list(Segment.FOLDER).stream()
                .map(name -> Segment.FOLDER + "/" + name)
                .toList();
    }

    long fileBytes() {
        return files().stream().mapToLong(path -> disk.open(path).size()).sum();
    }

    private void apply(Script.Change change) {
        if (change instanceof Script.Create) {
            Log log = new Log(store);
            logs.put(log.id(), log);
        } else if (change instanceof Script.Delete delete) {
            logs.remove(delete.logId()).delete();
        } else if (change instanceof Script.Append append) {
            Entry entry = new Entry(index, messages.create(new Address("", "q"), append.body()));
            append.logIds().forEach(id -> logs.get(id).append(entry));
        } else if (change instanceof Script.Release release) {
            logs.get(release.logId()).release(release.offset());
        }
    }

    private void beforeChange() {
        if (changesUntilCut > 0 && --changesUntilCut == 0) {
            disk.cutPower();
            throw new PowerCut();
        }
    }

    private static byte[] bytesOf(Body body) {
        if (body instanceof Body.InMemory inMemory) {
            return inMemory.bytes();
        }
        ByteBuffer bytes = ByteBuffer.allocate(body.size());
        try (SegmentReader reader = new SegmentReader()) {
            while (bytes.hasRemaining()) {
                bytes.put(reader.chunk((StoredBody) body, bytes.position()));
            }
        }
        return bytes.array();
    }
}
