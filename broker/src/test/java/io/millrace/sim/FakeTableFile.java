package io.millrace.sim;

import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.TableFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A table whose commits are atomic and durable. It outlives the processes that close it. */
public final class FakeTableFile implements TableFile {
    private final TreeMap<byte[], byte[]> rows = new TreeMap<>(Keys.ORDER);
    private final Runnable aroundCommit;

    public FakeTableFile() {
        this(() -> {});
    }

    /** @param aroundCommit runs just before and just after each commit, and may end the process there */
    FakeTableFile(Runnable aroundCommit) {
        this.aroundCommit = aroundCommit;
    }

    @Override
    public byte[] get(byte[] key) {
        return rows.get(key);
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, int limit) {
        List<Row> found = new ArrayList<>();
        for (Map.Entry<byte[], byte[]> row : rows.subMap(from, to).entrySet()) {
            if (found.size() == limit) {
                break;
            }
            found.add(new Row(row.getKey(), row.getValue()));
        }
        return found;
    }

    @Override
    public void commit(List<Range> dropped, List<Change> changes) {
        aroundCommit.run();
        dropped.forEach(range -> rows.subMap(range.from(), range.to()).clear());
        changes.forEach(change -> rows.compute(change.key(), (key, old) -> change.value()));
        aroundCommit.run();
    }

    @Override
    public View view() {
        TreeMap<byte[], byte[]> copy = new TreeMap<>(rows);
        return new View() {
            @Override
            public byte[] get(byte[] key) {
                return copy.get(key);
            }

            @Override
            public void visit(byte[] from, Predicate<Row> visitor) {
                for (Map.Entry<byte[], byte[]> row : copy.tailMap(from).entrySet()) {
                    if (!visitor.test(new Row(row.getKey(), row.getValue()))) {
                        return;
                    }
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {}
}
