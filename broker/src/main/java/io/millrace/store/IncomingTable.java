package io.millrace.store;

import static java.util.Objects.requireNonNull;

import io.millrace.store.table.TableFile;
import java.util.ArrayList;
import java.util.List;

/** Fills an incoming table in batches: large ones, since each costs a file and a sync, but of bounded memory. */
final class IncomingTable implements AutoCloseable {
    private static final int ROW_OVERHEAD_BYTES = 64;

    private final TableFile file;
    private final long batchBytes;
    private final List<TableFile.Change> batch = new ArrayList<>();
    private long bytes;

    IncomingTable(TableFile file, long batchBytes) {
        this.file = file;
        this.batchBytes = batchBytes;
    }

    void add(TableFile.Change change) {
        batch.add(change);
        bytes += ROW_OVERHEAD_BYTES + change.key().length + requireNonNull(change.value()).length;
        if (bytes >= batchBytes) {
            commit();
        }
    }

    void commit() {
        file.commit(List.of(), batch);
        batch.clear();
        bytes = 0;
    }

    @Override
    public void close() {
        file.close();
    }
}
