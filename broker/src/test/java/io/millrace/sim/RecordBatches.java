package io.millrace.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.message.Batches;
import io.millrace.message.Body;
import io.millrace.message.Labels;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;

/** Makes Kafka's batches, in which no two values are alike. */
final class RecordBatches {
    private final Dice dice;
    private long lastValue;

    RecordBatches(Dice dice) {
        this.dice = dice;
    }

    /** @param sequence null for a producer that does not number its records */
    Append create(PartitionRef partition, Append.Sequence sequence, long aroundMillis) {
        boolean timeless = dice.oneIn(10);
        SimpleRecord[] records = new SimpleRecord[dice.pick(1, 1, 2, 7)];
        Arrays.setAll(
                records,
                index -> record(timeless ? Append.NO_TIME : Math.max(0, aroundMillis + dice.between(-900, 900))));
        Compression compression = dice.oneIn(20) ? Compression.gzip().build() : Compression.NONE;
        MemoryRecords batch = sequence == null
                ? MemoryRecords.withRecords(compression, records)
                : MemoryRecords.withRecords(
                        RecordBatch.MAGIC_VALUE_V2,
                        0,
                        compression,
                        TimestampType.CREATE_TIME,
                        sequence.producerId(),
                        (short) sequence.epoch(),
                        sequence.first(),
                        0,
                        sequence.isTransactional(),
                        records);
        var times = Arrays.stream(records).mapToLong(SimpleRecord::timestamp).summaryStatistics();
        return new Append(
                partition,
                Batches.of(Utils.toArray(batch.buffer())),
                records.length,
                times.getMin(),
                times.getMax(),
                true,
                sequence);
    }

    /** The same batch, which expects the offset where its partition ends for now, or one beside it. */
    Append conditional(Append plain, long end) {
        return new Append(
                plain.partition(),
                plain.batch(),
                plain.count(),
                plain.minTimestamp(),
                plain.maxTimestamp(),
                plain.allHaveKeys(),
                plain.sequence(),
                Math.max(0, end + dice.pick(0, 0, 0, 1, -1)),
                Labels.NONE);
    }

    static MemoryRecords of(Append append) {
        return MemoryRecords.readableRecords(
                ByteBuffer.wrap(((Body.InMemory) append.batch().body()).bytes()));
    }

    /** Some are too large to lie beside their envelopes, and some are tombstones. */
    private SimpleRecord record(long timestamp) {
        String value = ++lastValue + " ".repeat(dice.oneIn(15) ? 2_500 : dice.below(40));
        return new SimpleRecord(
                timestamp, ("k" + dice.below(6)).getBytes(UTF_8), dice.oneIn(12) ? null : value.getBytes(UTF_8));
    }
}
