package io.millrace.store.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** A folder of the real file system. */
public final class LocalDisk implements Disk {
    /** The JDK keeps, for each thread, a direct buffer as large as that thread's largest transfer. */
    private static final int MAX_TRANSFER_BYTES = 1 << 20;

    private final Path root;
    private final FileStore volume;

    public LocalDisk(Path root) {
        this.root = root.toAbsolutePath();
        createDurably(this.root);
        this.volume = attempt("inspect", this.root, () -> Files.getFileStore(root));
    }

    @Override
    public DiskFile open(String path) {
        return new LocalFile(root.resolve(path), READ, WRITE);
    }

    @Override
    public DiskFile create(String path) {
        return new LocalFile(root.resolve(path), READ, WRITE, CREATE, TRUNCATE_EXISTING);
    }

    @Override
    public List<String> list(String folder) {
        Path path = root.resolve(folder);
        createDurably(path);
        return attempt("list", path, () -> {
            try (Stream<Path> files = Files.list(path)) {
                return files.map(file -> file.getFileName().toString()).sorted().toList();
            }
        });
    }

    @Override
    public void rename(String from, String to) {
        Path source = root.resolve(from);
        attempt("rename", source, () -> Files.move(source, root.resolve(to), StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void delete(String path) {
        Path file = root.resolve(path);
        attempt("delete", file, () -> Files.deleteIfExists(file));
    }

    @Override
    public void syncFolder(String folder) {
        syncFolder(root.resolve(folder));
    }

    @Override
    public long freeBytes() {
        return attempt("inspect", root, volume::getUsableSpace);
    }

    @Override
    public long totalBytes() {
        return attempt("inspect", root, volume::getTotalSpace);
    }

    @Override
    public String describe(String path) {
        return root.resolve(path).toString();
    }

    static DiskFile openToRead(Path file) {
        return new LocalFile(file, READ);
    }

    private static void createDurably(Path folder) {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createDurably(parent);
            attempt("create", folder, () -> Files.createDirectories(folder));
            syncFolder(parent);
        }
    }

    private static void syncFolder(Path folder) {
        // Windows cannot open a folder, and its file system journals names by itself.
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            attempt("sync", folder, () -> {
                try (FileChannel channel = FileChannel.open(folder, READ)) {
                    channel.force(true);
                    return folder;
                }
            });
        }
    }

    private interface Operation<T> {
        T run() throws IOException;
    }

    private static <T> T attempt(String verb, Path path, Operation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot " + verb + " " + path + ": " + e, e);
        }
    }

    private static final class LocalFile implements DiskFile {
        private final Path path;
        private final FileChannel channel;

        LocalFile(Path path, OpenOption... options) {
            this.path = path;
            this.channel = attempt("open", path, () -> FileChannel.open(path, options));
        }

        @Override
        public void read(long position, ByteBuffer into) {
            transfer("read", position, into, channel::read);
        }

        @Override
        public void write(long position, ByteBuffer from) {
            transfer("write", position, from, channel::write);
        }

        @Override
        public void sync() {
            attempt("sync", path, () -> {
                channel.force(false);
                return this;
            });
        }

        @Override
        public long size() {
            return attempt("inspect", path, channel::size);
        }

        @Override
        public void close() {
            attempt("close", path, () -> {
                channel.close();
                return this;
            });
        }

        private interface Transfer {
            int run(ByteBuffer buffer, long position) throws IOException;
        }

        private void transfer(String verb, long position, ByteBuffer buffer, Transfer transfer) {
            int start = buffer.position();
            int end = buffer.limit();
            attempt(verb, path, () -> {
                int moved = 0;
                while (moved >= 0 && buffer.position() < end) {
                    buffer.limit(Math.min(end, buffer.position() + MAX_TRANSFER_BYTES));
                    moved = transfer.run(buffer, position + buffer.position() - start);
                }
                return buffer.limit(end);
            });
        }
    }
}
