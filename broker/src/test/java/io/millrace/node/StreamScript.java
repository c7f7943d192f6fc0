package io.millrace.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.Submission;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamInfo;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.message.Batches;
import io.millrace.node.StreamReplica.Seen;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;

/** Writes a journal of calls about streams, which one replica applies at once and others may follow. */
final class StreamScript {
    private final StreamReplica leader;
    private final List<Batch> batches = new ArrayList<>();
    private long nowMillis = 1_000_000_000;
    private long commands;

    StreamScript(StreamReplica leader) {
        this.leader = leader;
        submit(new Register(Engine.FEATURE_LEVEL), configuration(0), new Connect("/", "guest"));
    }

    static PartitionRef partition(String stream, int index) {
        return new PartitionRef(StreamRef.named(stream), index);
    }

    long nowMillis() {
        return nowMillis;
    }

    void setDiskBudget(long bytes) {
        submit(configuration(bytes));
    }

    /** Each setting is written as {@code key=value}. Returns the first partition. */
    PartitionRef create(String name, int partitions, String... settings) {
        assertThat(call(new CreateStream(name, partitions, parse(settings), false)))
                .isInstanceOf(StreamInfo.class);
        return partition(name, 0);
    }

    Reply configure(PartitionRef partition, String... settings) {
        return call(new ConfigureStream(partition.stream(), false, List.of(), parse(settings), false));
    }

    /** One batch. Each record is written as {@code key=value}, or as a key alone for a tombstone. */
    void append(PartitionRef partition, String... records) {
        append(
                partition,
                CompressionType.NONE,
                null,
                Arrays.stream(records)
                        .map(record -> record.split("=", 2))
                        .map(parts -> new Seen(0, parts[0], parts.length == 1 ? null : parts[1], nowMillis))
                        .toList());
    }

    void append(PartitionRef partition, CompressionType codec, Append.Sequence sequence, List<Seen> records) {
        SimpleRecord[] simple = records.stream()
                .map(record -> new SimpleRecord(record.timestamp(), bytes(record.key()), bytes(record.value())))
                .toArray(SimpleRecord[]::new);
        Compression compression = Compression.of(codec).build();
        MemoryRecords batch = sequence == null
                ? MemoryRecords.withRecords(compression, simple)
                : MemoryRecords.withTransactionalRecords(
                        compression, sequence.producerId(), (short) sequence.epoch(), sequence.first(), simple);
        var times = records.stream().mapToLong(Seen::timestamp).summaryStatistics();
        assertThat(call(new Append(
                        partition,
                        Batches.of(Utils.toArray(batch.buffer())),
                        records.size(),
                        times.getMin(),
                        times.getMax(),
                        records.stream().allMatch(record -> record.key() != null),
                        sequence)))
                .isInstanceOf(Append.Result.class);
    }

    Reply call(Request<?> request) {
        return submit(new Call(1, request));
    }

    /** With a batch whenever a timer is due, and none otherwise. */
    void pass(long millis) {
        long until = nowMillis + millis;
        while (leader.engine().nextDueMillis() <= until) {
            nowMillis = Math.max(nowMillis, leader.engine().nextDueMillis());
            add(List.of());
        }
        nowMillis = until;
    }

    /** Each batch has the leader's digest, so a follower whose effects differ stops. */
    void replay(StreamReplica follower, int maxBatches) {
        int from = (int) follower.engine().appliedIndex();
        batches.subList(from, (int) Math.min(batches.size(), (long) from + maxBatches))
                .forEach(follower::apply);
    }

    private Reply submit(Command... more) {
        Submission submission =
                new Submission(1, 1, commands, List.of(new Parcel(1, Parcel.NO_SESSION, List.of(more))));
        commands++;
        return add(List.of(submission));
    }

    private Reply add(List<Submission> submissions) {
        Batch batch = new Batch(nowMillis, batches.size(), leader.engine().digest(), submissions);
        batches.add(batch);
        return leader.apply(batch);
    }

    private static Configure configuration(long diskBudgetBytes) {
        return new Configure(
                List.of("/"),
                0,
                1_000,
                new StreamRules(new TreeMap<>(), 1_000, 86_400_000, 86_400_000, diskBudgetBytes));
    }

    private static SortedMap<String, String> parse(String... settings) {
        SortedMap<String, String> map = new TreeMap<>();
        Arrays.stream(settings).map(setting -> setting.split("=", 2)).forEach(parts -> map.put(parts[0], parts[1]));
        return map;
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
