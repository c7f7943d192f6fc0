package io.millrace.store.disk;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder that is only inspected. What recovery would write to a file stays in memory, and all other changes are refused. */
public final class UntouchedDisk implements Disk {
    private record Patch(long position, byte[] bytes) {}

    private final Path root;

    public UntouchedDisk(Path root) {
        this.root = root.toAbsolutePath();
    }

    @Override
    public DiskFile open(String path) {
        return new PatchedFile(LocalDisk.openToRead(root.resolve(path)));
    }

    @Override
    public List<String> list(String folder) {
        return Files.exists(root.resolve(folder)) ? new LocalDisk(root).list(folder) : List.of();
    }

    @Override
    public DiskFile create(String path) {
        throw refusal();
    }

    @Override
    public void rename(String from, String to) {
        throw refusal();
    }

    @Override
    public void delete(String path) {
        throw refusal();
    }

    @Override
    public void syncFolder(String folder) {}

    @Override
    public long freeBytes() {
        return 0;
    }

    @Override
    public long totalBytes() {
        return 0;
    }

    @Override
    public String describe(String path) {
        return root.resolve(path).toString();
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(root + " is only being read");
    }

    private static final class PatchedFile implements DiskFile {
        private final DiskFile file;
        private final List<Patch> patches = new ArrayList<>();

        PatchedFile(DiskFile file) {
            this.file = file;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            int start = into.position();
            file.read(position, into);
            long end = position + into.position() - start;
            for (Patch patch : patches) {
                long patchEnd = Math.min(end, patch.position() + patch.bytes().length);
                for (long at = Math.max(position, patch.position()); at < patchEnd; at++) {
                    into.put((int) (start + at - position), patch.bytes()[(int) (at - patch.position())]);
                }
            }
        }

        @Override
        public void write(long position, ByteBuffer from) {
            byte[] bytes = new byte[from.remaining()];
            from.get(bytes);
            patches.add(new Patch(position, bytes));
        }

        @Override
        public void sync() {}

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
