package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.GROUP_IN_USE;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.stream.Partition;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.MembershipView;
import io.millrace.store.Saved;
import io.millrace.store.activity.Happening;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A name with its offsets, and a membership of one type at a time. It ends once it has neither members nor offsets. */
public final class Group extends Task implements GroupView {
    /** How long a group with nothing in it can still be seen, and the least time between two looks at its offsets. */
    private static final long LINGER_MILLIS = 600_000;

    /** Streams that are deleted together share one review. */
    private static final long DELETION_DELAY_MILLIS = 1_000;

    private final ReaderGroups owner;
    private final String name;
    private final OffsetRows rows;

    /** By the id of the transaction's producer. */
    private final SortedMap<Long, PendingOffsets> pending = new TreeMap<>();

    private @Nullable Membership<?> membership;
    private @Nullable Holdings holdings;
    private long bytes;

    /** When its last member left. No offset is older than that. */
    private long vacatedMillis;

    /** When to look for offsets that have expired, after the review that may be under way. */
    private long reviewMillis = NEVER;

    Group(Context context, ReaderGroups owner, String name) {
        super(context);
        this.owner = owner;
        this.name = name;
        this.vacatedMillis = context.nowMillis();
        this.rows = new OffsetRows(context, this);
        addBytes(weightOf(name));
    }

    Group(Context context, Saved saved, LongFunction<ReaderGroups> groupsOfHost) {
        super(context, saved);
        Decoder in = saved.state();
        this.owner = groupsOfHost.apply(in.number());
        this.name = in.text();
        this.vacatedMillis = in.number();
        this.reviewMillis = in.number();
        this.rows = new OffsetRows(context, this);
        rows.read(in);
        addBytes(weightOf(name));
    }

    static long weightOf(String name) {
        return 2L * name.length();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Membership<?> membership() {
        return requireNonNull(membership);
    }

    @Override
    public @Nullable Offset offset(PartitionId partition) {
        return rows.get(partition);
    }

    @Override
    public void forEachOffset(BiConsumer<PartitionId, Offset> visitor) {
        rows.forEach(visitor);
    }

    @Override
    public boolean isPending(PartitionId partition) {
        return pending.values().stream().anyMatch(each -> each.has(partition));
    }

    public boolean hasMember(String id) {
        return membership().withId(id) != null;
    }

    public @Nullable Holdings holdings() {
        return holdings;
    }

    public void adopt(Holdings own) {
        holdings = own;
    }

    ReaderGroups owner() {
        return owner;
    }

    long bytes() {
        return bytes;
    }

    public void addBytes(long change) {
        bytes += change;
        owner.addBytes(change);
    }

    void adopt(Membership<?> current) {
        membership = current;
    }

    void adopt(PendingOffsets offsets) {
        pending.put(offsets.producerId(), offsets);
    }

    PendingOffsets pendingOf(long producerId) {
        return pending.computeIfAbsent(producerId, absent -> new PendingOffsets(store(), this, producerId));
    }

    void forget(PendingOffsets offsets) {
        pending.remove(offsets.producerId());
        reviewLater();
    }

    boolean hasOffsetsOf(long stream) {
        return rows.has(stream);
    }

    /** Of two commits the one that was sent later wins, whichever transaction ends first. */
    void store(PartitionId partition, Offset offset, long retentionMillis, long turn) {
        if (!rows.has(partition.stream())) {
            touch();
        }
        OffsetRows.Kept kept = new OffsetRows.Kept(offset, context().nowMillis(), retentionMillis);
        reportProgress(partition, offset);
        rows.put(partition, kept);
        pending.values().forEach(each -> each.dropIfBefore(partition, turn));
        reviewBy(Math.max(expiryMillis(kept), context().nowMillis() + lingerMillis()));
    }

    void deleteOffset(PartitionId partition) {
        rows.delete(partition);
        pending.values().forEach(each -> each.dropIfBefore(partition, Long.MAX_VALUE));
        reviewLater();
    }

    void onStreamDeleted(long stream) {
        if (holdings != null) {
            holdings.onStreamDeleted(stream);
        }
        if (rows.has(stream)) {
            reviewBy(context().nowMillis() + DELETION_DELAY_MILLIS);
        }
    }

    void onVacated() {
        touch();
        vacatedMillis = context().nowMillis();
        reviewLater();
    }

    void reviewBy(long millis) {
        if (millis < reviewMillis) {
            touch();
            reviewMillis = millis;
            runBy(millis);
        }
    }

    public void reviewLater() {
        reviewBy(context().nowMillis() + lingerMillis());
    }

    void deleteIfEmpty() {
        if (membership().state() != MembershipView.State.EMPTY) {
            throw GROUP_IN_USE.because("group '" + name + "' has members");
        }
        delete();
    }

    @Override
    protected void run() {
        long now = context().nowMillis();
        touch();
        if (!rows.isSweeping()) {
            reviewMillis = NEVER;
        }
        Predicate<Stream> isRead = membership().readsStream();
        rows.sweep((stream, kept) -> {
            long expiry = isRead.test(stream) ? now + owner.rules().retentionMillis() : expiryMillis(kept);
            if (expiry > now) {
                reviewBy(Math.max(expiry, now + lingerMillis()));
            }
            return expiry <= now;
        });
        if (rows.isSweeping()) {
            runAt(now);
        } else if (!rows.isEmpty()
                || !pending.isEmpty()
                || (holdings != null && !holdings.isEmpty())
                || !membership().sessions().isEmpty()) {
            runAt(reviewMillis);
        } else {
            delete();
        }
    }

    @Override
    protected int kind() {
        return Stored.GROUP;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(owner.hostId()).text(name).number(vacatedMillis).number(reviewMillis);
        rows.write(out);
    }

    void delete() {
        List.copyOf(pending.values()).forEach(PendingOffsets::delete);
        membership().delete();
        if (holdings != null) {
            holdings.delete();
        }
        endTask();
        rows.deleteAll();
        addBytes(-weightOf(name));
        owner.forget(this);
    }

    private long lingerMillis() {
        return Math.max(1, Math.min(LINGER_MILLIS, owner.rules().retentionMillis()));
    }

    private long expiryMillis(OffsetRows.Kept kept) {
        return kept.retentionMillis() < 0
                ? Math.max(kept.commitMillis(), vacatedMillis) + owner.rules().retentionMillis()
                : kept.commitMillis() + Math.min(kept.retentionMillis(), Long.MAX_VALUE / 4);
    }

    private void reportProgress(PartitionId id, Offset offset) {
        Offset before = rows.get(id);
        Partition partition = owner().streams().find(new PartitionRef(StreamRef.withId(id.stream()), id.index()));
        if (partition != null) {
            long from = Math.max(partition.start(), before == null ? 0 : before.position());
            long count = Math.max(from, Math.min(offset.position(), partition.end())) - from;
            context()
                    .witness()
                    .saw(
                            Happening.ACKNOWLEDGED,
                            partition.spot(from),
                            count,
                            "group '" + name() + "'",
                            "it committed a later offset");
        }
    }
}
