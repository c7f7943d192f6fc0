package io.millrace.store.table;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/** RocksDB's native code, which its jar carries. */
public final class RocksLibrary {
    private RocksLibrary() {}

    /** A JVM that has this folder in its {@code java.library.path} need not unpack the library at each start. */
    public static void unpackTo(Path folder) throws IOException {
        String name = Environment.getJniLibraryFileName("rocksdb");
        try (InputStream library = requireNonNull(RocksDB.class.getResourceAsStream("/" + name), name)) {
            Files.copy(library, folder.resolve(name));
        }
    }

    /** Left to itself, RocksDB leaks a copy of its library in the temporary folder at every kill. */
    public static synchronized void load() {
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
