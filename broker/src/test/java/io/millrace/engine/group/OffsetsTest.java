package io.millrace.engine.group;

import static io.millrace.engine.group.Requests.commit;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffsetsTest {
    private static final long RETENTION = GroupRules.STANDARD.retentionMillis();

    private final Bench bench = new Bench(Requests.withoutDelay());
    private final PartitionId read = new PartitionId(bench.createStream("read", 1), 0);

    @Test
    void offsetsExpireOnlyOnceNoMemberReadsTheirStream() {
        PartitionId other = new PartitionId(bench.createStream("other", 1), 0);
        bench.call(commit("", -1, "read", 1, 5, null));
        bench.call(commit("", -1, "other", 1, 5, null));
        bench.call(Requests.newcomer("a", "", "range"));
        bench.call(Requests.sync("a", 1));

        bench.pass(RETENTION + 1_000);
        assertThat(bench.group().offset(other)).isNull();

        bench.call(Requests.leave("a"));
        bench.pass(RETENTION - 1);
        assertThat(bench.group().offset(read)).isNotNull();

        bench.pass(RETENTION / 100);
        assertThat(bench.group()).isNull();
    }

    @Test
    void tenThousandOffsetsGoWithTheirStream() {
        bench.createStream("wide", 10_000);
        bench.call(commit("", -1, "wide", 10_000, 5, null));
        bench.call(commit("", -1, "read", 1, 5, null));
        bench.restore();
        assertThat(offsets()).hasSize(10_001);

        bench.call(new DeleteStream(StreamRef.named("wide")));
        assertThat(offsets()).containsExactly(read);

        bench.pass(1_000);
        assertThat(bench.offsetRows()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"true, 9", "false, 5"})
    void aTransactionsOffsetsCountOnlyOnceItCommits(boolean commits, long expected) {
        ProducerId producer = bench.call(new InitProducer("writer", 60_000, ProducerId.NONE));
        bench.call(commit("", -1, "read", 1, 5, null));
        bench.call(commit("", -1, "read", 1, 9, new CommitOffsets.Transaction("writer", producer, true)));
        bench.restore();
        assertThat(bench.group().isPending(read)).isTrue();
        assertThat(bench.group().offset(read).position()).isEqualTo(5);

        bench.call(new EndTransaction("writer", producer, commits, true));

        assertThat(bench.group().isPending(read)).isFalse();
        assertThat(bench.group().offset(read).position()).isEqualTo(expected);
    }

    @Test
    void aLaterCommitIsNotUndoneByAnEarlierTransaction() {
        ProducerId producer = bench.call(new InitProducer("writer", 60_000, ProducerId.NONE));
        CommitOffsets earlier = commit("", -1, "read", 1, 5, new CommitOffsets.Transaction("writer", producer, false));
        assertThat(bench.refusalOf(earlier)).isEqualTo(Refusal.Reason.WRONG_TRANSACTION_STATE);
        bench.call(new Enlist("writer", producer, List.of()));
        bench.call(earlier);
        bench.call(commit("", -1, "read", 1, 9, null));

        bench.call(new EndTransaction("writer", producer, true, false));

        assertThat(bench.group().offset(read).position()).isEqualTo(9);
    }

    private List<PartitionId> offsets() {
        List<PartitionId> found = new ArrayList<>();
        bench.group().forEachOffset((partition, offset) -> found.add(partition));
        return found;
    }
}
