package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.OUT_OF_SEQUENCE;
import static io.millrace.engine.command.Refusal.Reason.STALE_EPOCH;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.PartitionView;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Each producer's last batches in one partition, as rows of the table, by which repeats and gaps are known. */
final class Sequences {
    /** As many as a producer may have under way. */
    private static final int BATCHES_KEPT = 5;

    private static final int ROWS_PER_SCAN = 256;

    private record Written(int first, int count, long offset) {
        int next() {
            return (first + count) & Integer.MAX_VALUE;
        }
    }

    /** @param batches the newest last */
    record History(int epoch, long lastMillis, List<Written> batches) {
        private static History read(byte[] row) {
            Decoder in = new Decoder(row);
            return new History(
                    in.count(), in.number(), in.list(each -> new Written(each.count(), each.count(), each.number())));
        }

        /** The offset at which this batch already stands, or -1 if it is the next. It refuses any other. */
        long offsetOf(Append.Sequence sequence, int count) {
            if (sequence.epoch() < epoch) {
                throw STALE_EPOCH.because("producer " + sequence.producerId() + " wrote with epoch " + sequence.epoch()
                        + ", and has since moved on to " + epoch);
            }
            int expected = 0;
            if (sequence.epoch() == epoch) {
                for (Written batch : batches) {
                    if (batch.first() == sequence.first() && batch.count() == count) {
                        return batch.offset();
                    }
                    expected = batch.next();
                }
            }
            if (sequence.first() != expected) {
                throw OUT_OF_SEQUENCE.because("producer " + sequence.producerId() + " sent the sequence number "
                        + sequence.first() + " where " + expected + " was expected");
            }
            return -1;
        }
    }

    private final Context context;
    private final long partitionId;
    private long rows;
    private long sweptMillis;

    /** The producer at which a sweep that is under way goes on. */
    private long sweepFrom;

    Sequences(Context context, long partitionId) {
        this.context = context;
        this.partitionId = partitionId;
    }

    /** Null for a producer that is new or forgotten, which may go on from any number. */
    @Nullable
    History historyOf(long producerId) {
        byte[] row = rows == 0 ? null : table().get(key(producerId));
        return row == null ? null : History.read(row);
    }

    void add(@Nullable History history, Append.Sequence sequence, int count, long offset) {
        List<Written> batches =
                history == null || history.epoch() != sequence.epoch() ? new ArrayList<>() : history.batches();
        batches.add(new Written(sequence.first(), count, offset));
        Encoder out = new Encoder().number(sequence.epoch()).number(context.nowMillis());
        out.list(
                batches.subList(Math.max(0, batches.size() - BATCHES_KEPT), batches.size()),
                (batch, to) -> to.number(batch.first()).number(batch.count()).number(batch.offset()));
        table().put(key(sequence.producerId()), out.toArray());
        if (history == null && rows++ == 0) {
            sweptMillis = context.nowMillis();
        }
    }

    long sweepMillis() {
        return rows == 0 ? Task.NEVER : sweptMillis + expiryMillis();
    }

    /** Forgets the producers that have long been silent, as far as the batch has time for. */
    void sweep(LongPredicate mustStay) {
        while (sweepMillis() <= context.nowMillis() && context.mayWork()) {
            List<Row> page = table().scan(key(sweepFrom), end(), ROWS_PER_SCAN);
            context.spendWork(10L + page.size());
            for (Row row : page) {
                sweepFrom = Keys.number(row.key(), 1);
                if (History.read(row.value()).lastMillis() + expiryMillis() <= context.nowMillis()
                        && !mustStay.test(sweepFrom)) {
                    table().delete(row.key());
                    rows--;
                }
            }
            if (page.size() < ROWS_PER_SCAN) {
                sweepFrom = 0;
                sweptMillis = context.nowMillis();
            }
        }
    }

    List<PartitionView.Writer> describe(int limit, LongUnaryOperator transactionStart) {
        List<PartitionView.Writer> writers = new ArrayList<>();
        for (Row row : table().scan(key(0), end(), limit)) {
            long producerId = Keys.number(row.key(), 1);
            History history = History.read(row.value());
            int last = (history.batches().get(history.batches().size() - 1).next() - 1) & Integer.MAX_VALUE;
            writers.add(new PartitionView.Writer(
                    producerId, history.epoch(), last, history.lastMillis(), transactionStart.applyAsLong(producerId)));
        }
        return writers;
    }

    void delete() {
        if (rows > 0) {
            table().deleteAll(Stored.SEQUENCE_ROW, partitionId);
        }
    }

    void write(Encoder out) {
        out.number(rows).number(sweptMillis).number(sweepFrom);
    }

    void read(Decoder in) {
        rows = in.number();
        sweptMillis = in.number();
        sweepFrom = in.number();
    }

    private long expiryMillis() {
        return context.progress().streamRules().producerExpiryMillis();
    }

    private Table table() {
        return context.store().table();
    }

    private byte[] key(long producerId) {
        return Keys.of(Stored.SEQUENCE_ROW, partitionId, producerId);
    }

    private byte[] end() {
        return Keys.of(Stored.SEQUENCE_ROW, partitionId + 1);
    }
}
