package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.core.Stored;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Disk follows what is still wanted. */
final class Leftovers {
    /** The store's rows under other tags of its own name files, which differ from node to node. */
    private static final int OBJECT_TAG = 1;

    private Leftovers() {}

    static void requireNoMessages(Machine machine) {
        List<String> segments = machine.disk().list("segments");
        check(segments.isEmpty(), "segments were not freed", segments);
        // Receipts outlive their messages, since a link may send those again.
        List<Row> before = machine.table().scan(Keys.of(Store.FIRST_FREE_TAG), Keys.of(Stored.RECEIPT_ROW), 1);
        List<Row> after = machine.table().scan(Keys.of(Stored.RECEIPT_ROW + 1), Keys.of(0xFF), 1);
        check(before.isEmpty() && after.isEmpty(), "rows of the table were not freed");
    }

    static void requireShortJournal(Machine machine) {
        // The checkpoint's file, the next, and one that was being prepared beside the spares.
        List<String> journal = machine.disk().list("journal");
        check(journal.size() <= machine.budgets().journal().maxSpareFiles() + 3, "the journal was not freed", journal);
    }

    /** @param queues how many are left, each with at most one ledger */
    static void requireNoClients(Machine machine, int queues) {
        Store store =
                new Store(machine.disk(), machine.table(), machine.budgets().store());
        for (int kind : List.of(
                Stored.CLIENT, Stored.SESSION, Stored.CONSUMER, Stored.LEASE_PAGE, Stored.SETTLEMENTS, Stored.DUTY)) {
            check(count(store, kind) == 0, "an object outlived its client", kind);
        }
        for (int kind : List.of(
                Stored.STREAM,
                Stored.PARTITION,
                Stored.TRANSACTOR,
                Stored.SHARE_PARTITION,
                Stored.TOPIC,
                Stored.SUBSCRIPTION,
                Stored.GROUP,
                Stored.PENDING_OFFSETS,
                Stored.CLASSIC_MEMBERSHIP,
                Stored.CLASSIC_MEMBER,
                Stored.ASSIGNED_MEMBERSHIP,
                Stored.ASSIGNED_MEMBER)) {
            check(count(store, kind) == 0, "an object outlived its deletion or expiry", kind);
        }
        check(count(store, Stored.QUEUE) == queues, "a queue outlived its deletion");
        check(count(store, Stored.LEDGER) <= queues, "a ledger outlived its queue");
        check(store.loadLogs().size() == count(store, Stored.LEDGER), "a log outlived its ledger");
    }

    /** Both have saved all up to an index, and the same objects. */
    static void requireSameState(Machine machine, Machine other, long index) {
        Store store =
                new Store(machine.disk(), machine.table(), machine.budgets().store());
        check(store.checkpointIndex() >= index, "a replica stays behind", machine.id());
        check(objects(machine).equals(objects(other)), "replicas differ", machine.id(), other.id());
    }

    private static List<ByteBuffer> objects(Machine machine) {
        return machine.table().scan(Keys.of(OBJECT_TAG), Keys.of(OBJECT_TAG + 1), Integer.MAX_VALUE).stream()
                .flatMap(row -> Stream.of(row.key(), row.value()))
                .map(ByteBuffer::wrap)
                .toList();
    }

    private static int count(Store store, int kind) {
        List<Saved> found = new ArrayList<>();
        store.load(kind, found::add);
        return found.size();
    }
}
