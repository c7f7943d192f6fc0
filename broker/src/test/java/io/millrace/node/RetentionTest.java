package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.node.StreamReplica.Seen;
import io.millrace.sim.Dice;
import io.millrace.store.Store;
import java.util.List;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final String KILOBYTE = "k=" + "x".repeat(930);
    private static final long HOUR = 3_600_000;

    private final StreamReplica replica = replica(1);
    private final StreamScript script = new StreamScript(replica);

    @Test
    void recordsGoByAgeAndNeverEarly() {
        PartitionRef partition = script.create("s", 1, "retention.ms=" + 8 * HOUR);
        for (int hour = 0; hour < 24; hour++) {
            script.append(partition, KILOBYTE);
            script.pass(HOUR);
            replica.settle();
        }
        assertThat(replica.partition(partition).start()).isBetween(15L, 17L);

        script.pass(7 * HOUR - 1);
        assertThat(replica.read(partition)).isNotEmpty();
        script.pass(1);
        replica.settle();
        assertThat(replica.partition(partition).start()).isEqualTo(24);
        assertThat(replica.segmentBytes()).isZero();
        assertThat(replica.otherRows()).isZero();
    }

    @Test
    void aRecordWithAnOldTimestampCanStillBeRead() {
        PartitionRef partition = script.create("s", 1);
        script.append(partition, CompressionType.NONE, null, List.of(new Seen(0, "k", "v", 5)));

        script.pass(299_999);
        assertThat(replica.read(partition)).hasSize(1);
        script.pass(1);
        assertThat(replica.read(partition)).isEmpty();
    }

    @Test
    void retentionBySizeKeepsALittleMoreThanItsLimitAndFreesTheRest() {
        PartitionRef partition = script.create("s", 1, "retention.bytes=80000");
        fill(partition, 1_000);

        assertThat(replica.partition(partition).bytes()).isBetween(80_000L, 102_000L);
        assertThat(replica.read(partition)).hasSizeBetween(80, 102);
        assertThat(replica.segmentBytes()).isLessThan(130_000);

        script.configure(partition, "retention.bytes=8000");
        script.pass(0);
        assertThat(replica.partition(partition).bytes()).isBetween(8_000L, 20_000L);
    }

    @Test
    void truncationIsExactEvenWithinABatchAndFreesTheDisk() {
        PartitionRef partition = script.create("s", 1);
        fill(partition, 100);
        script.append(partition, "a=1", "b=2", "c=3");

        assertThat(script.call(new Truncate(partition, 101))).isEqualTo(new Truncate.Result(101));
        assertThat(script.call(new Truncate(partition, 5))).isEqualTo(new Truncate.Result(101));
        assertThat(script.call(new Truncate(partition, 104))).isInstanceOf(Refusal.class);
        replica.settle();
        replica.cutPower();
        assertThat(replica.read(partition)).extracting(Seen::key).containsExactly("b", "c");
        assertThat(replica.segmentBytes()).isLessThan(1_000);

        script.call(new Truncate(partition, Truncate.END));
        replica.settle();
        assertThat(replica.segmentBytes()).isZero();
        assertThat(replica.partition(partition).bytes()).isZero();
    }

    @Test
    void aStreamThatIsOnlyCompactedLosesNothingToRetentionOrTheBudget() {
        script.setDiskBudget(1_000);
        PartitionRef partition = script.create("s", 1, "cleanup.policy=compact", "retention.ms=1", "retention.bytes=1");
        fill(partition, 10);
        script.pass(HOUR);

        assertThat(script.call(new Truncate(partition, 1))).isInstanceOf(Refusal.class);
        assertThat(replica.read(partition)).hasSize(10);
    }

    @Test
    void theBudgetDropsTheOldestRecordsOfAnyStream() {
        script.setDiskBudget(200_000);
        PartitionRef old = script.create("old", 1);
        PartitionRef busy = script.create("busy", 1);
        fill(old, 100);
        fill(busy, 150);

        assertThat(replica.partition(old).start()).isBetween(50L, 76L);
        assertThat(replica.partition(busy).start()).isZero();

        fill(busy, 500);
        assertThat(replica.read(old)).isEmpty();
        assertThat(replica.partition(busy).bytes()).isBetween(170_000L, 200_000L);
        assertThat(replica.segmentBytes()).isLessThan(250_000);
    }

    @Test
    void underTheBudgetManyPartitionsKeepTheirNewestAndAReplicaThatRestartsAgrees() {
        script.setDiskBudget(400_000);
        script.create("s", 50);
        StreamReplica follower = replica(2);
        for (int i = 0; i < 1_000; i++) {
            script.append(StreamScript.partition("s", i % 50), KILOBYTE);
            script.pass(1);
            script.replay(follower, Integer.MAX_VALUE);
            follower.step();
            if (i % 97 == 0) {
                follower.cutPower();
            }
        }

        for (int index = 0; index < 50; index++) {
            PartitionRef partition = StreamScript.partition("s", index);
            assertThat(replica.read(partition)).hasSizeBetween(6, 10).isEqualTo(follower.read(partition));
        }
    }

    @Test
    void aBudgetThatIsSetLaterTakesEffectWithoutAWrite() {
        PartitionRef partition = script.create("s", 1, "segment.bytes=1");
        for (int i = 0; i < 2_000; i++) {
            script.append(partition, "k=v");
        }

        script.setDiskBudget(1_000);
        script.pass(0);

        assertThat(replica.partition(partition).bytes()).isBetween(900L, 1_000L);
    }

    private void fill(PartitionRef partition, int kilobytes) {
        for (int i = 0; i < kilobytes; i++) {
            script.append(partition, KILOBYTE);
            script.pass(1);
            replica.step();
        }
        replica.settle();
    }

    private static StreamReplica replica(long seed) {
        return new StreamReplica(new Dice(seed), 20_000, new Store.Sizes(1 << 20, 10_000));
    }
}
