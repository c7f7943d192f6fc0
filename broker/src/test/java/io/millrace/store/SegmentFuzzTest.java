package io.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.sim.Messages;
import io.millrace.sim.Vandal;
import io.millrace.store.disk.DamageException;
import java.util.List;

class SegmentFuzzTest {
    private static final Store.Sizes SIZES = new Store.Sizes(1 << 20, 1 << 20);

    @FuzzTest(maxDuration = "30s")
    void readingNamesTheDamageOrGivesBodiesAsTheyWereWritten(byte[] script) {
        Dice dice = new Dice(1);
        FakeDisk disk = new FakeDisk(dice);
        FakeTableFile table = new FakeTableFile();
        List<byte[]> bodies = List.of(dice.bytes(0), dice.bytes(40), dice.bytes(2_100), dice.bytes(7));
        save(new Store(disk, table, SIZES), bodies);
        Vandal.edit(disk, Segment.FOLDER, script);

        try (SegmentReader reader = new SegmentReader()) {
            for (Log log : new Store(disk, table, SIZES).loadLogs().values()) {
                for (int offset = 0; offset < bodies.size(); offset++) {
                    Body body = log.read(offset).message().body();
                    assertThat(
                                    body instanceof StoredBody stored
                                            ? reader.chunk(stored, 0)
                                            : ((Body.InMemory) body).bytes())
                            .isEqualTo(bodies.get(offset));
                }
            }
        } catch (DamageException e) {
            assertThat(e).hasMessageContaining(".segment is damaged at byte");
        }
    }

    private static void save(Store store, List<byte[]> bodies) {
        Messages messages = new Messages();
        for (Log log : List.of(new Log(store), new Log(store))) {
            bodies.forEach(body -> log.append(new Entry(1, messages.create(new Address("", "q"), body))));
        }
        Checkpoint checkpoint = store.beginCheckpoint(1, 0);
        checkpoint.capture(Integer.MAX_VALUE);
        checkpoint.write();
    }
}
