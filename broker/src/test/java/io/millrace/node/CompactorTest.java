package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.message.Batches;
import io.millrace.message.Excerpt;
import io.millrace.sim.Dice;
import io.millrace.store.Store;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompactorTest {
    private static final long MINUTE = 60_000;

    private final StreamReplica replica = new StreamReplica(new Dice(1), 100_000, new Store.Sizes(1 << 20, 20_000));
    private final StreamScript script = new StreamScript(replica);
    private final PartitionRef partition = script.create("s", 1, "cleanup.policy=compact", "segment.ms=1000");

    @Test
    void theOpenSectionIsCompactedOnlyOnceItsTimeIsUp() {
        script.append(partition, "a=1", "a=2");

        assertThat(after(999)).containsExactly("a=1", "a=2");
        assertThat(after(1)).containsExactly("a=2");
    }

    @Test
    void aRecordStaysForTheMinimumLag() {
        script.configure(partition, "min.compaction.lag.ms=" + MINUTE);
        script.append(partition, "a=1", "a=2");

        assertThat(after(MINUTE - 1)).containsExactly("a=1", "a=2");
        assertThat(after(1)).containsExactly("a=2");
    }

    @Test
    void aLittleDirtWaitsForMoreOrForTheMaximumLag() {
        script.configure(partition, "max.compaction.lag.ms=" + MINUTE);
        String large = "b=" + "x".repeat(1_000);
        script.append(partition, "a=1", large);
        after(1_000);
        script.append(partition, "a=2");

        assertThat(after(MINUTE / 2)).containsExactly("a=1", large, "a=2");
        assertThat(after(MINUTE / 2)).containsExactly(large, "a=2");

        script.append(partition, "a=3", large, large);
        assertThat(after(1_000)).containsExactly("a=3", large);
    }

    @Test
    void aTombstoneOutlastsWhatItDeletesByItsRetentionThroughARestart() {
        script.configure(partition, "delete.retention.ms=" + MINUTE);
        script.append(partition, "a=1", "b=1", "a");

        assertThat(after(1_000)).containsExactly("b=1", "a=null");
        replica.cutPower();
        assertThat(after(MINUTE / 2)).containsExactly("b=1", "a=null");
        assertThat(after(MINUTE)).containsExactly("b=1");
    }

    @Test
    void theDiskFollowsTheKeysAndIsFreeOnceTheStreamIsDeleted() {
        script.configure(partition, "min.cleanable.dirty.ratio=0");
        for (int i = 0; i < 500; i++) {
            script.append(partition, i % 5 + "=" + "x".repeat(1_000));
            replica.step();
        }

        assertThat(after(1_000)).hasSize(5);
        assertThat(replica.segmentBytes()).isBetween(5_000L, 12_000L);
        assertThat(replica.partition(partition).storedBytes()).isBetween(5_000L, 12_000L);

        script.call(new DeleteStream(partition.stream()));
        replica.settle();
        assertThat(replica.segmentBytes()).isZero();
        assertThat(replica.otherRows()).isZero();
    }

    @Test
    void aBatchThatCannotBeReadDoesNotStopTheNode() {
        script.append(partition, "a=1");
        script.call(new Append(partition, Batches.of(new byte[70]), 1, -1, -1, true, null));
        script.append(partition, "a=2");
        script.pass(1_000);
        replica.settle();

        try (Excerpt excerpt = replica.partition(partition).excerpt(0, 3, 1_000)) {
            assertThat(excerpt.next().isGap()).isTrue();
            assertThat(excerpt.next().message().body().size()).isEqualTo(70);
        }
    }

    @Test
    void aRatioThatIsNoShareIsRefused() {
        assertThat(List.of("half", "1.5", "NaN"))
                .allSatisfy(ratio -> assertThat(script.configure(partition, "min.cleanable.dirty.ratio=" + ratio))
                        .isInstanceOf(Refusal.class));
    }

    private List<String> after(long millis) {
        replica.settle();
        // The batch that closes a section comes within a second, and sets the replica's idea of the time.
        for (long part : List.of(Math.min(millis, 1_000), Math.max(0, millis - 1_000))) {
            replica.idle(part);
            script.pass(part);
            replica.settle();
        }
        return replica.read(partition).stream()
                .map(record -> record.key() + "=" + record.value())
                .toList();
    }
}
