package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.message.ExpectedOffset;
import io.millrace.message.Labels;
import io.millrace.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * Appends a batch of records, whole. The engine does not look into it, so the door says what is there.
 *
 * @param count at least 1
 * @param sequence null if its producer does not number its records
 * @param expectedOffset the batch is refused unless its first record gets this; or {@link ExpectedOffset#ANY}
 */
public record Append(
        PartitionRef partition,
        Message batch,
        int count,
        long minTimestamp,
        long maxTimestamp,
        boolean allHaveKeys,
        @Nullable Sequence sequence,
        long expectedOffset,
        Labels labels)
        implements Request<Append.Result> {
    /** The timestamp of a record that has none. */
    public static final long NO_TIME = -1;

    /** One that takes any offset. */
    public Append(
            PartitionRef partition,
            Message batch,
            int count,
            long minTimestamp,
            long maxTimestamp,
            boolean allHaveKeys,
            @Nullable Sequence sequence) {
        this(
                partition,
                batch,
                count,
                minTimestamp,
                maxTimestamp,
                allHaveKeys,
                sequence,
                ExpectedOffset.ANY,
                Labels.NONE);
    }

    /**
     * Where a batch stands among its producer's, by which a repeat is known.
     *
     * @param first the number of its first record; numbers wrap to 0 after {@link Integer#MAX_VALUE}
     * @param transaction the producer's transactional id, or empty if the batch is in no transaction
     * @param enlists the partition joins the transaction by this, and need not have done so before
     */
    public record Sequence(long producerId, int epoch, int first, String transaction, boolean enlists) {
        public boolean isTransactional() {
            return !transaction.isEmpty();
        }
    }

    /**
     * Where a batch went.
     *
     * @param offset that of the first record, also if the batch was a repeat
     * @param appendMillis the time that the stream gave the records in place of their own, or {@link #NO_TIME}
     * @param start the partition's first offset
     */
    public record Result(long offset, long appendMillis, long start) implements Reply {
        @Override
        public long fingerprint() {
            return offset + 31 * (appendMillis + 31 * start);
        }
    }

    @Override
    public Kind kind() {
        return Kind.APPEND;
    }

    @Override
    public long weight() {
        return batch.weight()
                + (long) labels.encoded().length
                + 3L
                        * (partition.stream().name().length()
                                + (sequence == null ? 0 : sequence.transaction().length()));
    }

    @Override
    public void write(Encoder out) {
        partition.write(out);
        batch.write(out);
        out.number(count)
                .signed(minTimestamp)
                .signed(maxTimestamp)
                .flag(allHaveKeys)
                .flag(sequence != null);
        if (sequence != null) {
            out.number(sequence.producerId()).number(sequence.epoch()).number(sequence.first());
            out.text(sequence.transaction()).flag(sequence.enlists());
        }
        out.signed(expectedOffset).bytes(labels.encoded());
    }

    public static Append read(Decoder in) {
        return new Append(
                PartitionRef.read(in),
                Message.read(in),
                in.count(),
                in.signed(),
                in.signed(),
                in.flag(),
                in.flag() ? new Sequence(in.number(), in.count(), in.count(), in.text(), in.flag()) : null,
                in.signed(),
                new Labels(in.bytes()));
    }
}
