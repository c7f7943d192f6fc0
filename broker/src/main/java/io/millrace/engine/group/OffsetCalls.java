package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.GROUP_IN_USE;
import static io.millrace.engine.command.Refusal.Reason.METADATA_TOO_LARGE;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.STILL_SUBSCRIBED;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_ID;
import static io.millrace.engine.command.Refusal.Reason.WRONG_TRANSACTION_STATE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.stream.Partition;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.transaction.Transactor;
import io.millrace.engine.transaction.Transactors;
import io.millrace.engine.view.PartitionView;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Carries out the requests that change a group's offsets. */
final class OffsetCalls {
    private OffsetCalls() {}

    static Outcomes commit(ReaderGroups groups, Transactors transactors, CommitOffsets request) {
        SortedMap<Integer, Refusal.Reason> refused = new TreeMap<>();
        SortedMap<PartitionId, Offset> offsets = new TreeMap<>();
        for (int position = 0; position < request.items().size(); position++) {
            CommitOffsets.Item item = request.items().get(position);
            Partition partition = groups.streams().find(item.partition());
            if (partition == null) {
                refused.put(position, whyUnknown(groups, item.partition()));
            } else if (item.offset().metadata().getBytes(UTF_8).length
                    > groups.rules().maxMetadataBytes()) {
                refused.put(position, METADATA_TOO_LARGE);
            } else {
                offsets.put(idOf(partition), item.offset());
            }
        }
        if (!offsets.isEmpty()) {
            store(groups, request, offsets, transactorOf(transactors, request));
        }
        return new Outcomes(refused);
    }

    static Outcomes delete(ReaderGroups groups, DeleteOffsets request) {
        Group group = groups.require(request.group());
        if (!group.membership().tellsStreams()) {
            throw GROUP_IN_USE.because("group '" + group.name() + "' has members, and they do not say what they read");
        }
        Predicate<Stream> isRead = group.membership().readsStream();
        SortedMap<Integer, Refusal.Reason> refused = new TreeMap<>();
        for (int position = 0; position < request.partitions().size(); position++) {
            PartitionRef ref = request.partitions().get(position);
            Partition partition = groups.streams().find(ref);
            if (partition == null) {
                refused.put(position, whyUnknown(groups, ref));
            } else if (isRead.test(groups.streams().require(ref.stream()))) {
                refused.put(position, STILL_SUBSCRIBED);
            } else {
                group.deleteOffset(idOf(partition));
            }
        }
        return new Outcomes(refused);
    }

    private static void store(
            ReaderGroups groups,
            CommitOffsets request,
            SortedMap<PartitionId, Offset> offsets,
            @Nullable Transactor transactor) {
        Group found = request.epoch() < 0 ? groups.find(request.group()) : groups.require(request.group());
        if (found != null) {
            found.membership().checkCommit(request, offsets.keySet());
        }
        long newStreams = offsets.keySet().stream()
                .map(PartitionId::stream)
                .distinct()
                .filter(stream -> found == null || !found.hasOffsetsOf(stream))
                .count();
        groups.requireRoom(
                request.group(),
                newStreams * OffsetRows.STREAM_BYTES
                        + (transactor == null
                                ? 0
                                : offsets.values().stream()
                                        .mapToLong(PendingOffsets::weight)
                                        .sum()));

        Group group = found != null ? found : groups.open(request.group(), GroupType.CLASSIC);
        if (transactor == null) {
            offsets.forEach(
                    (partition, offset) -> group.store(partition, offset, request.retentionMillis(), Long.MAX_VALUE));
        } else {
            PendingOffsets pending = group.pendingOf(transactor.producer().id());
            long turn = groups.context().progress().nextTurn();
            offsets.forEach((partition, offset) -> pending.put(partition, offset, turn));
            transactor.enlist(pending);
        }
    }

    private static @Nullable Transactor transactorOf(Transactors transactors, CommitOffsets request) {
        CommitOffsets.Transaction transaction = request.transaction();
        if (transaction == null) {
            return null;
        }
        Transactor transactor = transactors.requireHeldBy(transaction.name(), transaction.producer());
        if (!transaction.begins() && !transactor.isOpen()) {
            throw WRONG_TRANSACTION_STATE.because("the group was not added to a transaction");
        }
        return transactor;
    }

    private static Refusal.Reason whyUnknown(ReaderGroups groups, PartitionRef partition) {
        return partition.stream().id() != 0 && groups.streams().find(partition.stream()) == null
                ? UNKNOWN_ID
                : NOT_FOUND;
    }

    private static PartitionId idOf(PartitionView partition) {
        return new PartitionId(partition.stream().id(), partition.index());
    }
}
