package io.millrace.store.table;

import io.millrace.store.disk.DamageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;
import org.rocksdb.Status;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** The table in RocksDB. Its own log is off: a commit is one batch and one flush, and our journal covers the rest. */
public final class RocksTableFile implements TableFile {
    /** All that RocksDB writes into a new folder before the file CURRENT makes it a table. */
    private static final Pattern FIRST_FILES = Pattern.compile("LOCK|LOG.*|IDENTITY|MANIFEST-000001|.*\\.dbtmp");

    private final Path folder;
    private final LRUCache cache;
    private final BloomFilter filter;
    private final Options options;
    private final RocksDB db;

    public RocksTableFile(Path folder) {
        this(folder, false);
    }

    private RocksTableFile(Path folder, boolean readOnly) {
        RocksLibrary.load();
        this.folder = folder;
        checkCurrentIsNotLost();
        this.cache = new LRUCache(32L << 20);
        this.filter = new BloomFilter(10);
        this.options = new Options()
                .setCreateIfMissing(!readOnly)
                .setTableFormatConfig(
                        new BlockBasedTableConfig().setBlockCache(cache).setFilterPolicy(filter))
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferSize(64L << 20)
                .setMaxWriteBufferNumber(4)
                // RocksDB's own throttle would stretch a checkpoint to seconds.
                .setLevel0SlowdownWritesTrigger(1000)
                .setLevel0StopWritesTrigger(1000)
                .setMaxBackgroundJobs(2)
                .setMaxFileOpeningThreads(1)
                .setBytesPerSync(1 << 20)
                .setAvoidFlushDuringShutdown(true)
                .setAvoidUnnecessaryBlockingIO(true)
                .setAllowFAllocate(false)
                .setMaxManifestFileSize(4 << 20)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setStatsDumpPeriodSec(0)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(2);
        options.setTablePropertiesCollectorFactory(
                List.of(TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(10_000, 5_000, 0.5)));
        try {
            this.db = readOnly
                    ? RocksDB.openReadOnly(options, folder.toString())
                    : RocksDB.open(options, folder.toString());
        } catch (RocksDBException e) {
            closeOptions();
            throw failure("open", e);
        }
    }

    /** Opens a table without changing any of its files. */
    static RocksTableFile readOnly(Path folder) {
        return new RocksTableFile(folder, true);
    }

    /** Reads every block of every file. */
    public void verify() {
        try {
            db.verifyChecksum();
        } catch (RocksDBException e) {
            throw failure("read", e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return db.get(key);
        } catch (RocksDBException e) {
            throw failure("read", e);
        }
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, int limit) {
        List<Row> rows = new ArrayList<>();
        try (Slice end = new Slice(to);
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
                RocksIterator cursor = db.newIterator(bounded)) {
            for (cursor.seek(from); rows.size() < limit && cursor.isValid(); cursor.next()) {
                rows.add(new Row(cursor.key(), cursor.value()));
            }
            cursor.status();
        } catch (RocksDBException e) {
            throw failure("read", e);
        }
        return rows;
    }

    @Override
    public void commit(List<Range> dropped, List<Change> changes) {
        try (WriteBatch batch = new WriteBatch();
                WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
                FlushOptions awaited = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            for (Range range : dropped) {
                batch.deleteRange(range.from(), range.to());
            }
            for (Change change : changes) {
                if (change.value() == null) {
                    batch.delete(change.key());
                } else {
                    batch.put(change.key(), change.value());
                }
            }
            db.write(unlogged, batch);
            db.flush(awaited);
        } catch (RocksDBException e) {
            throw failure("write", e);
        }
    }

    @Override
    public View view() {
        return new SnapshotView();
    }

    @Override
    public void close() {
        db.close();
        closeOptions();
    }

    private final class SnapshotView implements View {
        private final Snapshot snapshot = db.getSnapshot();

        /** One pass over the whole table should not empty the engine's cache. */
        private final ReadOptions reading =
                new ReadOptions().setSnapshot(snapshot).setFillCache(false);

        @Override
        public byte @Nullable [] get(byte[] key) {
            try {
                return db.get(reading, key);
            } catch (RocksDBException e) {
                throw failure("read", e);
            }
        }

        @Override
        public void visit(byte[] from, Predicate<Row> visitor) {
            try (RocksIterator cursor = db.newIterator(reading)) {
                cursor.seek(from);
                while (cursor.isValid() && visitor.test(new Row(cursor.key(), cursor.value()))) {
                    cursor.next();
                }
                cursor.status();
            } catch (RocksDBException e) {
                throw failure("read", e);
            }
        }

        @Override
        public void close() {
            reading.close();
            db.releaseSnapshot(snapshot);
        }
    }

    /** Without that file, RocksDB may start an empty table over the old one. */
    private void checkCurrentIsNotLost() {
        String[] names = folder.toFile().list();
        if (names != null
                && !List.of(names).contains("CURRENT")
                && !Stream.of(names).allMatch(FIRST_FILES.asMatchPredicate())) {
            throw damage("its file CURRENT is missing");
        }
    }

    private void closeOptions() {
        options.close();
        filter.close();
        cache.close();
    }

    private DamageException damage(String finding) {
        return new DamageException("the table in " + folder + " is damaged: " + finding);
    }

    private RuntimeException failure(String verb, RocksDBException cause) {
        Status status = cause.getStatus();
        String finding = String.valueOf(cause.getMessage());
        // RocksDB's Java binding has no code for a missing file.
        if ((status != null && status.getCode() == Status.Code.Corruption)
                || (finding.contains("No such file") && Files.isDirectory(folder))) {
            return damage(finding);
        }
        return new UncheckedIOException(
                "cannot " + verb + " the table in " + folder + ": " + finding, new IOException(cause));
    }
}
