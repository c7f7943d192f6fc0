package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;
import static io.millrace.engine.command.Refusal.Reason.OUT_OF_RANGE;
import static io.millrace.engine.command.Refusal.Reason.WRONG_TRANSACTION_STATE;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.transaction.Participant;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Batches;
import io.millrace.message.Excerpt;
import io.millrace.message.ExpectedOffset;
import io.millrace.message.Marker;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import io.millrace.store.Entry;
import io.millrace.store.Log;
import io.millrace.store.Saved;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Place;
import io.millrace.store.activity.Spot;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One log of a stream. It wants every offset from its start to its end. */
public final class Partition extends Task implements PartitionView, Participant {
    private final Stream stream;
    private final int index;
    private final Log log;
    private final Sections sections = new Sections(store().table(), id());
    private final Sequences sequences = new Sequences(context(), id());
    private final Visibility visibility = new Visibility(context(), id());
    private final Set<Watch> watches = new LinkedHashSet<>(2);
    private final Compactable compactable;
    private final DiskBudget.Share share;
    private long start;
    private @Nullable Place place;

    Partition(Context context, Stream stream) {
        super(context);
        this.stream = stream;
        this.log = new Log(store());
        this.compactable = new Compactable(context, this, sections, log);
        this.share = stream.shared().diskBudget().new Share(this, sections);
        this.index = stream.adopt(this);
    }

    Partition(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.stream = restored.get(Stream.class, in.number());
        this.log = restored.get(Log.class, in.number());
        this.compactable = new Compactable(context, this, sections, log);
        this.share = stream.shared().diskBudget().new Share(this, sections);
        this.start = in.number();
        sections.read(in);
        share.read(in);
        share.update();
        compactable.announce();
        sequences.read(in);
        visibility.read(in);
        this.index = stream.adopt(this);
    }

    @Override
    public Stream stream() {
        return stream;
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public long start() {
        return start;
    }

    @Override
    public long end() {
        return sections.open().end();
    }

    @Override
    public long stableEnd() {
        return Math.max(start, visibility.stableEnd(end()));
    }

    @Override
    public long bytes() {
        return sections.bytes();
    }

    @Override
    public long storedBytes() {
        return log.horizon() <= start ? bytes() : log.savedBytes(start, end());
    }

    @Override
    public long maxTimestamp() {
        return sections.open().runningMax();
    }

    @Override
    public long skipBefore(long timestamp, long from) {
        return sections.skipBefore(timestamp, Math.max(from, start));
    }

    @Override
    public Excerpt excerpt(long from, long to, long maxBytes) {
        return log.excerpt(Math.max(from, start), Math.min(to, end()), maxBytes);
    }

    @Override
    public List<Aborted> abortedIn(long from, long to) {
        return visibility.abortedIn(from, to);
    }

    @Override
    public List<Writer> writers(int limit) {
        return sequences.describe(limit, visibility::openSince);
    }

    @Override
    public void watch(Watch watch) {
        watch.join(watches);
    }

    /** The caller has made sure that a transactional batch is from its transaction's producer. */
    public Append.Result append(Append request, String sender) {
        StreamOptions options = stream.options();
        BatchChecks.require(request, stream, context().nowMillis());
        Append.Sequence sequence = request.sequence();
        Sequences.History history = sequence == null ? null : sequences.historyOf(sequence.producerId());
        long earlier = sequence == null || history == null ? -1 : history.offsetOf(sequence, request.count());
        if (earlier >= 0) {
            return new Append.Result(earlier, Append.NO_TIME, start);
        }
        if (sequence != null && !sequence.isTransactional() && visibility.openSince(sequence.producerId()) >= 0) {
            throw WRONG_TRANSACTION_STATE.because(
                    "producer " + sequence.producerId() + " wrote outside its open transaction");
        }
        requireOffset(request.expectedOffset(), end(), OUT_OF_RANGE);

        touch();
        long offset = end();
        if (sequence != null) {
            sequences.add(history, sequence, request.count(), offset);
            runBy(sequences.sweepMillis());
            if (sequence.isTransactional()) {
                visibility.onAppend(sequence.producerId(), offset);
            }
        }
        long appendMillis = options.usesAppendTime() ? context().nowMillis() : Append.NO_TIME;
        if (options.usesAppendTime()) {
            add(Batches.withAppendTime(request.batch()), request.count(), appendMillis);
        } else {
            add(request.batch(), request.count(), request.maxTimestamp());
        }
        String detail = sequence != null && sequence.isTransactional() ? inTransactionOf(sequence.producerId()) : "";
        context().witness().appended(sender, spot(offset), request.count(), request.labels(), detail);
        stream.hostMeter().add(Count.PUBLISHED, request.count());
        return new Append.Result(offset, appendMillis, start);
    }

    @Override
    public void endTransaction(ProducerId producer, boolean commit) {
        touch();
        Marker marker = new Marker(producer.id(), producer.epoch(), commit);
        long first = visibility.openSince(producer.id());
        if (!commit && first >= 0) {
            context().witness().saw(Happening.ABORTED, spot(first), end() - first, "", inTransactionOf(producer.id()));
        }
        visibility.onMarker(marker, end());
        add(marker.toMessage(), 1, Append.NO_TIME);
        if (compactable.isHeldBack()) {
            runSoon();
        }
        Watch.tell(watches, Long.MAX_VALUE);
    }

    @Override
    public Spot spot(long offset) {
        if (place == null) {
            place = new Place(log.id(), stream.hostName(), stream.name(), index);
        }
        return new Spot(place, offset);
    }

    /** Returns the start. */
    public long truncate(long offset) {
        if (!stream.options().deletes()) {
            throw AGAINST_POLICY.because(
                    "the cleanup.policy of stream '" + stream.name() + "' does not allow deletion");
        }
        if (offset < Truncate.END || offset > end()) {
            throw OUT_OF_RANGE.because("offset " + offset + " is not within the partition, which ends at " + end());
        }
        moveStartTo(offset == Truncate.END ? end() : offset);
        runSoon();
        return start;
    }

    /** Appends a message that is not a batch. */
    Spot append(Message message) {
        touch();
        add(message, 1, context().nowMillis());
        return spot(end() - 1);
    }

    void requireOffset(long expected, long actual, Refusal.Reason otherwise) {
        if (expected != ExpectedOffset.ANY && expected != actual) {
            throw otherwise.because("offset " + expected + " was expected, but the next in partition " + index + " of "
                    + stream.describe() + " is " + actual);
        }
    }

    /** Only for a stream that has never been compacted. */
    Placed find(long offset) {
        return log.find(offset);
    }

    /** @param producerId -1 for a record that is in no transaction */
    boolean isAborted(long producerId, long offset) {
        return producerId >= 0
                && abortedIn(offset, offset + 1).stream().anyMatch(aborted -> aborted.producerId() == producerId);
    }

    /** The settings have changed. */
    void review() {
        share.update();
        compactable.announce();
        runBy(context().nowMillis());
    }

    void beforeChange() {
        touch();
    }

    void drop(Section oldest) {
        touch();
        sections.dropOldest(oldest);
        share.update();
        moveStartTo(oldest.end());
    }

    void delete() {
        endTask();
        context().witness().saw(Happening.DELETED, spot(start), end() - start, "", "the stream was deleted");
        log.delete();
        sections.delete();
        share.update();
        compactable.announce();
        sequences.delete();
        visibility.delete();
        Watch.tell(watches, Long.MAX_VALUE);
    }

    @Override
    protected void run() {
        touch();
        long dueMillis = Math.min(dropOldSections(), compactable.advance());
        if (!stream.shared().diskBudget().enforce() || !visibility.forgetBelow(start)) {
            dueMillis = context().nowMillis();
        }
        sequences.sweep(producerId -> visibility.openSince(producerId) >= 0);
        runAt(Math.min(dueMillis, sequences.sweepMillis()));
    }

    @Override
    protected int kind() {
        return Stored.PARTITION;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(stream.id()).number(log.id()).number(start);
        sections.write(out);
        share.write(out);
        sequences.write(out);
        visibility.write(out);
    }

    private void add(Message message, int count, long timestamp) {
        long now = context().nowMillis();
        StreamOptions options = stream.options();
        DiskBudget budget = stream.shared().diskBudget();
        Section open = sections.open();
        if (open.isEmpty()
                || open.bytes() >= options.sectionBytes()
                || (options.deletes() && open.bytes() >= budget.maxSectionBytes())
                || now - open.openedMillis() > options.sectionMillis()) {
            sections.close();
            // Enough to find, rank and drop an old one for each that is new.
            context().allowWork(3L * Sections.WORK);
            runSoon();
        }
        int bytes = message.body().size() + message.envelope().properties().length;
        log.append(new Entry(now, message, count));
        sections.add(count, bytes, timestamp, now);
        stream.meter().add(Count.APPENDED, count);
        stream.meter().add(Count.APPENDED_BYTES, bytes);
        share.update();
        if (budget.isExceeded()) {
            runSoon();
        }
        Watch.tell(watches, Math.max(1, bytes));
        stream.onAppend(index);
    }

    /** Returns when the oldest of those that are left is due to go. */
    private long dropOldSections() {
        for (Section oldest = sections.oldest(); !oldest.isEmpty(); oldest = sections.oldest()) {
            long dueMillis = dropMillis(oldest);
            if (dueMillis > context().nowMillis() || !context().mayWork()) {
                return dueMillis;
            }
            context().spendWork(Sections.WORK);
            drop(oldest);
        }
        return NEVER;
    }

    private long dropMillis(Section oldest) {
        StreamOptions options = stream.options();
        boolean isSurplus = oldest.end() < end() && bytes() - oldest.bytes() >= options.retentionBytes();
        if (oldest.end() <= start || isSurplus) {
            return context().nowMillis();
        }
        if (options.retentionMillis() == StreamOptions.UNLIMITED) {
            return NEVER;
        }
        long newest = oldest.maxTimestamp() < 0
                ? oldest.appendedMillis()
                : Math.min(oldest.maxTimestamp(), StreamOptions.UNLIMITED);
        return Math.max(newest + options.retentionMillis(), oldest.appendedMillis() + options.graceMillis());
    }

    private void moveStartTo(long offset) {
        if (offset > start) {
            touch();
            context()
                    .witness()
                    .saw(Happening.DELETED, spot(start), offset - start, "", "the partition's start has passed it");
            stream.meter().addWithoutHost(Count.LEFT, offset - start);
            start = offset;
            log.releaseBelow(offset);
            Watch.tell(watches, Long.MAX_VALUE);
        }
    }

    private static String inTransactionOf(long producerId) {
        return "in a transaction of producer " + producerId;
    }
}
