package io.millrace.micro;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Submission;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Neutral;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.kafka.RecordCursor;
import io.millrace.sim.Messages;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one message of 100 bytes in each of the codecs that all messages of a protocol pass. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class CodecBenchmark {
    private static final int BATCH = 100;

    private final Message message = new Messages()
            .create(
                    new Address("", "orders"),
                    Messages.fields("region", "eu", "attempt", 1),
                    0,
                    Envelope.NO_TTL,
                    new byte[100]);
    private final List<Command> publishes = Collections.nCopies(BATCH, new Publish(message, false, true));
    private final Batch batch =
            new Batch(0, 0, 0, List.of(new Submission(1, 1, 1, List.of(new Parcel(1, 1, publishes)))));
    private final Encoder encoder = new Encoder();
    private byte[] encoded;
    private ByteBuffer records;

    @Setup
    public void encode() {
        encoded = writeJournalBatch().toArray();
        SimpleRecord[] all = new SimpleRecord[BATCH];
        Arrays.fill(all, new SimpleRecord(new byte[100]));
        records = MemoryRecords.withRecords(Compression.NONE, all).buffer();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public Encoder writeJournalBatch() {
        encoder.clear();
        batch.write(encoder);
        return encoder;
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public Batch readJournalBatch() {
        return Batch.read(new Decoder(encoded));
    }

    @Benchmark
    public BasicProperties parseAmqpProperties() {
        return BasicProperties.parse(message.envelope().properties());
    }

    @Benchmark
    public Neutral translateForAnotherProtocol() {
        return message.envelope().neutral();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public long checkKafkaBatch() {
        RecordCursor cursor = new RecordCursor(records.duplicate(), 1 << 20);
        long latest = 0;
        while (cursor.next()) {
            latest = Math.max(latest, cursor.timestamp());
        }
        return latest;
    }
}
