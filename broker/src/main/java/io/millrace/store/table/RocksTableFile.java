package io.millrace.store.table;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** The table in RocksDB. Its own log is off: a commit is one batch and one flush, and our journal covers the rest. */
public final class RocksTableFile implements TableFile {
    private final Path folder;
    private final LRUCache cache;
    private final BloomFilter filter;
    private final Options options;
    private final RocksDB db;

    public RocksTableFile(Path folder) {
        loadLibrary();
        this.folder = folder;
        this.cache = new LRUCache(32L << 20);
        this.filter = new BloomFilter(10);
        this.options = new Options()
                .setCreateIfMissing(true)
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
            this.db = RocksDB.open(options, folder.toString());
        } catch (RocksDBException e) {
            closeOptions();
            throw failure("open", e);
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
    public void close() {
        db.close();
        closeOptions();
    }

    private void closeOptions() {
        options.close();
        filter.close();
        cache.close();
    }

    private UncheckedIOException failure(String verb, RocksDBException cause) {
        return new UncheckedIOException(
                "cannot " + verb + " the table in " + folder + ": " + cause.getMessage(), new IOException(cause));
    }

    /** Left to itself, RocksDB leaks a copy of its library in the temporary folder at every kill. */
    private static synchronized void loadLibrary() {
        if (RocksDB.rocksdbVersion() != null) {
            return;
        }
        try {
            Path unpacked = Files.createTempDirectory("millrace-");
            NativeLibraryLoader.getInstance().loadLibrary(unpacked.toString());
            RocksDB.loadLibrary();
            try (Stream<Path> files = Files.walk(unpacked)) {
                // Windows refuses while the library is in use; RocksDB then deletes it at exit.
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot unpack RocksDB into the temporary folder: " + e, e);
        }
    }
}
