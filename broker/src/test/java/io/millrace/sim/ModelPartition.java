package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.message.ExpectedOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A partition as a plain list that forgets nothing, so that it can judge a reader however far its replica lags. */
final class ModelPartition {
    /** At least what the broker adds to a batch, or takes for a marker. */
    private static final int OVERHEAD_BYTES = 24;

    /**
     * One offset.
     *
     * @param record null for a marker
     * @param transaction null for a record outside any
     * @param bytesSoFar with all of its own batch
     * @param stableEnd just after its batch or marker
     */
    private record Slot(
            Seen record, ModelTransaction transaction, StreamModel.Moment written, long bytesSoFar, long stableEnd) {
        boolean isCommitted() {
            return transaction == null || transaction.isCommitted();
        }

        long newestMillis() {
            return Math.max(written.millis(), record == null ? 0 : record.timestamp());
        }
    }

    private final Map<String, String> settings;
    private final List<Slot> slots = new ArrayList<>();
    private final ModelSequences sequences = new ModelSequences();
    private final Map<ModelTransaction, Long> openSince = new LinkedHashMap<>();
    private final Removals removals = new Removals();
    private long bytes;

    /** Retention takes its time, so the start is only known to lie between these. */
    private long leastStart;

    private long mostStart;

    /** @param settings its stream's, which may change */
    ModelPartition(Map<String, String> settings) {
        this.settings = settings;
    }

    long end() {
        return slots.size();
    }

    long stableEnd() {
        return end() == 0 ? 0 : slot(end() - 1).stableEnd();
    }

    /** Retention has dropped nothing from here on. */
    long safeStart() {
        return mostStart;
    }

    /** Null unless a reader of committed records may see one there. */
    Seen visibleAt(long offset) {
        return offset < stableEnd() && slot(offset).isCommitted() ? slot(offset).record() : null;
    }

    boolean isAborted(long offset) {
        return offset >= 0 && !slot(offset).isCommitted();
    }

    /** The number of the step that wrote an offset. */
    long stepOf(long offset) {
        return offset < 0 ? 0 : offset < end() ? slot(offset).written().step() : Long.MAX_VALUE;
    }

    /** @param transaction null if the batch is in none */
    void append(Append append, Reply reply, ModelTransaction transaction, StreamModel.Moment now) {
        if (append.sequence() != null) {
            sequences.judge(append, reply, end(), openSince.containsKey(transaction), now);
        }
        boolean fits = append.expectedOffset() == ExpectedOffset.ANY || append.expectedOffset() == end();
        if (!(reply instanceof Append.Result result)) {
            check(!fits || !Step.isRefusal(reply, Refusal.Reason.OUT_OF_RANGE), "a fitting batch was refused", reply);
            return;
        }
        noteStart(result.start());
        if (append.sequence() != null && result.offset() < end()) {
            return;
        }
        check(result.offset() == end(), "a batch is not at the end", result, end());
        check(fits, "a batch is not where it expected to be", result, append.expectedOffset());
        boolean usesAppendTime = "LogAppendTime".equals(settings.get("message.timestamp.type"));
        check(
                result.appendMillis() == (usesAppendTime ? now.millis() : Append.NO_TIME),
                "the time of an append is wrong",
                result);
        if (transaction != null) {
            openSince.putIfAbsent(transaction, end());
        }
        bytes += append.batch().body().size() + OVERHEAD_BYTES;
        for (var record : RecordBatches.of(append).records()) {
            add(Seen.of(end(), usesAppendTime ? now.millis() : record.timestamp(), record), transaction, now);
        }
    }

    void addMarker(ModelTransaction transaction, StreamModel.Moment now) {
        openSince.remove(transaction);
        bytes += OVERHEAD_BYTES;
        add(null, transaction, now);
    }

    void truncate(long offset, long start) {
        leastStart = Math.max(leastStart, offset == Truncate.END ? end() : offset);
        mostStart = Math.max(mostStart, leastStart);
        check(leastStart <= end(), "a partition was truncated past its end", offset);
        noteStart(start);
    }

    boolean allowsDeletion() {
        return policy().contains("delete");
    }

    /** At least those of all that was ever written. */
    long bytes() {
        return bytes;
    }

    long removalsMet() {
        return removals.missed();
    }

    /** Notes what retention, the disk budget and compaction may drop by now. */
    void age(long nowMillis, boolean isOverBudget) {
        long lagMillis = Long.parseLong(settings.getOrDefault("min.compaction.lag.ms", "0"));
        while (policy().contains("compact")
                && removals.horizon() < end()
                && removals.horizon() < slot(end() - 1).stableEnd()
                && slot(removals.horizon()).written().millis() + lagMillis <= nowMillis) {
            Slot next = slot(removals.horizon());
            removals.pass(next.record(), next.isCommitted());
        }
        while (mostStart < end()
                && allowsDeletion()
                && (isOverBudget
                        || nowMillis - slot(mostStart).newestMillis() >= limit("retention.ms")
                        || bytes - slot(mostStart).bytesSoFar() >= limit("retention.bytes"))) {
            mostStart++;
        }
    }

    void judge(Bounds bounds) {
        check(bounds.end() <= end(), "a reader saw what is not synced", bounds);
        check(bounds.start() <= mostStart, "records were dropped too early", bounds, mostStart);
        long stableEnd = bounds.end() == 0 ? 0 : slot(bounds.end() - 1).stableEnd();
        check(bounds.stableEnd() == Math.max(bounds.start(), stableEnd), "the stable end is wrong", bounds, stableEnd);
    }

    void judgeRead(long from, long to, boolean committedOnly, List<Seen> seen) {
        List<Seen> due = slots.subList((int) from, (int) to).stream()
                .filter(slot -> slot.record() != null && (!committedOnly || slot.isCommitted()))
                .map(Slot::record)
                .toList();
        check(
                seen.equals(removals.owed(due, seen)),
                "a reader got other records than were written and committed",
                seen,
                due);
    }

    void requireAllOlder(long from, long to, long timestamp) {
        for (Slot slot : slots.subList((int) from, (int) to)) {
            check(
                    slot.record() == null || slot.record().timestamp() < timestamp,
                    "a search by time skips a record",
                    slot.record());
        }
    }

    private void add(Seen record, ModelTransaction transaction, StreamModel.Moment now) {
        slots.add(new Slot(
                record,
                transaction,
                now,
                bytes,
                openSince.values().stream().findFirst().orElse(end() + 1)));
    }

    private void noteStart(long start) {
        check(start >= leastStart, "deleted records came back", start, leastStart);
        check(start <= mostStart, "records were dropped too early", start, mostStart);
        leastStart = start;
    }

    private String policy() {
        return settings.getOrDefault("cleanup.policy", "delete");
    }

    private long limit(String name) {
        return settings.containsKey(name) ? Long.parseLong(settings.get(name)) : Long.MAX_VALUE;
    }

    private Slot slot(long offset) {
        return slots.get((int) offset);
    }
}
