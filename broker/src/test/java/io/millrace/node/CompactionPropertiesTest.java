package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.view.PartitionView;
import io.millrace.node.StreamReplica.Seen;
import io.millrace.sim.Dice;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replicas that compact at their own pace, lose power and copy each other, against a list of all that was committed. */
class CompactionPropertiesTest {
    private static final int PARTITIONS = 2;
    private static final int PRODUCERS = 2;

    private final List<SortedMap<Long, Seen>> committed = List.of(new TreeMap<>(), new TreeMap<>());
    private final List<Producer> producers = new ArrayList<>();
    private Dice dice;
    private StreamReplica leader;
    private StreamScript script;
    private int keys;

    private final class Producer {
        private final String name;
        private final ProducerId id;
        private final int[] sequences = new int[PARTITIONS];
        private final List<Runnable> onCommit = new ArrayList<>();

        Producer(String name) {
            this.name = name;
            this.id = (ProducerId) script.call(new InitProducer(name, Integer.MAX_VALUE, ProducerId.NONE));
        }

        void append(int index, List<Seen> records) {
            script.append(
                    partition(index),
                    codec(),
                    new Append.Sequence(id.id(), id.epoch(), sequences[index], name, true),
                    records);
            sequences[index] += records.size();
            onCommit.add(() -> commit(index, records));
        }

        void end(boolean commits) {
            if (!onCommit.isEmpty()) {
                assertThat(script.call(new EndTransaction(name, id, commits, false)))
                        .isEqualTo(id);
                if (commits) {
                    onCommit.forEach(Runnable::run);
                }
                onCommit.clear();
            }
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("compaction.seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyReplicaAlwaysGivesEachKeyItsLastValueAndInTheEndNothingElse(long seed) {
        dice = new Dice(seed);
        keys = dice.pick(3, 15, 80);
        List<StreamReplica> replicas = List.of(replica(), replica(), replica());
        leader = replicas.get(0);
        script = new StreamScript(leader);
        script.create("s", PARTITIONS, "segment.bytes=" + dice.pick(200, 3_000), "retention.ms=-1");
        append(0, records(0, true));
        script.configure(
                partition(0),
                "cleanup.policy=compact,delete",
                "segment.ms=1000",
                "delete.retention.ms=" + dice.pick(0, 0, 500),
                "min.cleanable.dirty.ratio=" + dice.pick(0.0, 0.5));
        for (int i = 0; i < PRODUCERS; i++) {
            producers.add(new Producer("p" + i));
        }

        for (int step = 0; step < 300; step++) {
            write();
            replicas.forEach(replica -> disturb(replica, replicas));
        }

        producers.forEach(producer -> producer.end(true));
        script.configure(partition(0), "cleanup.policy=compact", "min.cleanable.dirty.ratio=0");
        script.pass(1_000);
        for (StreamReplica replica : replicas) {
            script.replay(replica, Integer.MAX_VALUE);
            replica.settle();
            replica.cutPower();
            replica.settle();
            for (int index = 0; index < PARTITIONS; index++) {
                assertThat(replica.read(partition(index))).isEqualTo(outcome(written(replica, index)));
            }
        }
    }

    private StreamReplica replica() {
        return new StreamReplica(
                dice.fork(),
                dice.pick(500, 5_000, 100_000),
                new Store.Sizes(dice.pick(0, 1 << 20), dice.pick(500, 8_000, 100_000)));
    }

    private void write() {
        int index = dice.below(PARTITIONS);
        script.pass(dice.below(30));
        if (dice.oneIn(100)) {
            PartitionView view = leader.partition(partition(index));
            script.call(new Truncate(partition(index), dice.between(0, (int) view.end() / 2)));
        } else if (dice.oneIn(50)) {
            script.configure(partition(0), "cleanup.policy=" + (dice.oneIn(3) ? "delete" : "compact,delete"));
        } else if (dice.oneIn(5)) {
            dice.among(producers).end(dice.flip());
        } else if (dice.oneIn(3)) {
            dice.among(producers).append(index, records(index, false));
        } else {
            append(index, records(index, false));
        }
    }

    private void disturb(StreamReplica replica, List<StreamReplica> replicas) {
        script.replay(replica, dice.below(4));
        for (int left = dice.pick(0, 3, 10, 60); left > 0; left--) {
            replica.step();
        }
        StreamReplica peer = dice.among(replicas);
        if (dice.oneIn(40)) {
            replica.cutPower();
        } else if (peer != replica && dice.oneIn(20)) {
            replica.copy(peer);
        } else if (!dice.oneIn(15)) {
            return;
        }
        for (int index = 0; index < PARTITIONS && replica.partition(partition(index)) != null; index++) {
            List<Seen> seen = replica.read(partition(index));
            List<Seen> written = written(replica, index);
            assertThat(new HashSet<>(written).containsAll(seen))
                    .as("all that is read was committed")
                    .isTrue();
            assertThat(outcome(seen)).isEqualTo(outcome(written));
        }
        script.replay(replica, replica == leader ? Integer.MAX_VALUE : dice.below(100));
    }

    private void append(int index, List<Seen> records) {
        script.append(partition(index), codec(), null, records);
        commit(index, records);
    }

    private void commit(int index, List<Seen> records) {
        records.forEach(record -> committed.get(index).put(record.offset(), record));
    }

    private List<Seen> records(int index, boolean mayLackKeys) {
        long end = leader.partition(partition(index)).end();
        return LongStream.range(end, end + dice.pick(1, 1, 4, 20))
                .mapToObj(offset -> new Seen(
                        offset,
                        mayLackKeys && dice.flip() ? null : "k" + dice.below(keys),
                        dice.oneIn(4) ? null : offset + "v".repeat(dice.pick(0, 10, 10, 700)),
                        script.nowMillis() - dice.below(1_000)))
                .toList();
    }

    private CompressionType codec() {
        return dice.oneIn(3) ? dice.pick(CompressionType.values()) : CompressionType.NONE;
    }

    private List<Seen> written(StreamReplica replica, int index) {
        PartitionView view = replica.partition(partition(index));
        return List.copyOf(
                committed.get(index).subMap(view.start(), view.stableEnd()).values());
    }

    /** The last record of each key that is not deleted, and all without a key. */
    private static List<Seen> outcome(List<Seen> records) {
        Map<String, Long> last = new HashMap<>();
        records.forEach(record -> last.put(record.key(), record.offset()));
        return records.stream()
                .filter(record ->
                        record.key() == null || (record.value() != null && last.get(record.key()) == record.offset()))
                .toList();
    }

    private static PartitionRef partition(int index) {
        return StreamScript.partition("s", index);
    }
}
