package io.millrace.sim;

import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A disk in memory that keeps only the promises of {@link Disk}. */
public final class FakeDisk implements Disk {
    private static final long ROOMY_BYTES = 1L << 40;

    /** Marks the failures that this disk was told to have. */
    static final class Fault extends IOException {
        Fault(String message) {
            super(message);
        }
    }

    private record NameChange(String path, Consumer<Map<String, FakeFile>> action) {}

    private final Dice dice;
    private final TreeMap<String, FakeFile> names = new TreeMap<>();
    private final TreeMap<String, FakeFile> durableNames = new TreeMap<>();
    private final List<NameChange> unsyncedNames = new ArrayList<>();
    private Runnable beforeChange = () -> {};
    private long capacityBytes = ROOMY_BYTES;
    private int syncsUntilFailure;

    public FakeDisk(Dice dice) {
        this.dice = dice;
    }

    /** Runs before everything that changes the disk, and may end the process there. */
    public void beforeEachChange(Runnable hook) {
        beforeChange = hook;
    }

    public void cutPower() {
        unsyncedNames.stream()
                .filter(change -> dice.flip())
                .forEach(change -> change.action().accept(durableNames));
        unsyncedNames.clear();
        durableNames.values().stream().distinct().forEach(file -> file.cutPower(dice));
        names.clear();
        names.putAll(durableNames);
    }

    /** Makes one sync of a file fail: with 1 the next, and with 0 none. */
    public void failSync(int number) {
        syncsUntilFailure = number;
    }

    void leaveFree(long bytes) {
        capacityBytes = usedBytes() + bytes;
    }

    void makeRoom() {
        capacityBytes = ROOMY_BYTES;
    }

    List<String> paths() {
        return List.copyOf(names.keySet());
    }

    public void damage(String path, int position, int bits) {
        existing(names, path).damage(position, bits);
    }

    Optional<String> damagedPath() {
        return paths().stream().filter(path -> names.get(path).isDamaged()).findFirst();
    }

    /** Whether any file is damaged, even one that only a power cut would bring back. */
    boolean holdsDamage() {
        return damagedPath().isPresent() || durableNames.values().stream().anyMatch(FakeFile::isDamaged);
    }

    /** Whether the file and its name would outlast a power cut as they are. */
    boolean isSynced(String path) {
        return names.get(path).isSynced() && names.get(path).equals(durableNames.get(path));
    }

    /** Leaves no file. */
    void empty() {
        names.clear();
        durableNames.clear();
        unsyncedNames.clear();
    }

    void repair(String path) {
        names.get(path).repair();
    }

    /** The files of a folder that a power cut would certainly leave. */
    public List<String> listDurable(String folder) {
        return List.copyOf(durableNames.subMap(folder + "/", folder + "0").keySet());
    }

    /** A file to read as it is on the disk, without the cache. */
    public DiskFile openDurable(String path) {
        FakeFile file = existing(durableNames, path);
        return new Handle(file) {
            @Override
            public void read(long position, ByteBuffer into) {
                file.readDurable(position, into);
            }

            @Override
            public long size() {
                return file.durableSize();
            }
        };
    }

    @Override
    public DiskFile open(String path) {
        return new Handle(existing(names, path));
    }

    @Override
    public DiskFile create(String path) {
        FakeFile file = new FakeFile();
        changeName(path, files -> files.put(path, file));
        return new Handle(file);
    }

    @Override
    public List<String> list(String folder) {
        return names.subMap(folder + "/", folder + "0").keySet().stream()
                .map(path -> path.substring(folder.length() + 1))
                .toList();
    }

    @Override
    public void rename(String from, String to) {
        FakeFile file = existing(names, from);
        changeName(to, files -> {
            files.remove(from);
            files.put(to, file);
        });
    }

    @Override
    public void delete(String path) {
        changeName(path, files -> files.remove(path));
    }

    @Override
    public void syncFolder(String folder) {
        beforeChange.run();
        Predicate<NameChange> inFolder = change -> change.path().startsWith(folder + "/");
        unsyncedNames.stream()
                .filter(inFolder)
                .forEach(change -> change.action().accept(durableNames));
        unsyncedNames.removeIf(inFolder);
    }

    @Override
    public long freeBytes() {
        return Math.max(0, capacityBytes - usedBytes());
    }

    @Override
    public long totalBytes() {
        return capacityBytes;
    }

    @Override
    public String describe(String path) {
        return path;
    }

    private long usedBytes() {
        long bytes = 0;
        for (FakeFile file : names.values()) {
            bytes += file.size();
        }
        return bytes;
    }

    private void changeName(String path, Consumer<Map<String, FakeFile>> action) {
        beforeChange.run();
        action.accept(names);
        unsyncedNames.add(new NameChange(path, action));
    }

    private static FakeFile existing(Map<String, FakeFile> files, String path) {
        FakeFile file = files.get(path);
        if (file == null) {
            throw new UncheckedIOException(new NoSuchFileException(path));
        }
        return file;
    }

    private class Handle implements DiskFile {
        private final FakeFile file;
        private boolean closed;

        Handle(FakeFile file) {
            this.file = file;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            requireOpen();
            file.read(position, into);
        }

        @Override
        public void write(long position, ByteBuffer from) {
            requireOpen();
            beforeChange.run();
            long room = file.size() + freeBytes() - position;
            if (from.remaining() > room) {
                if (room > 0) {
                    file.write((int) position, from.slice(from.position(), (int) room));
                }
                throw new UncheckedIOException(new Fault("No space left on device"));
            }
            file.write((int) position, from);
        }

        @Override
        public void sync() {
            requireOpen();
            beforeChange.run();
            if (syncsUntilFailure > 0 && --syncsUntilFailure == 0) {
                file.failSync(dice);
                throw new UncheckedIOException(new Fault("Input/output error"));
            }
            file.sync();
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public void close() {
            closed = true;
        }

        private void requireOpen() {
            if (closed) {
                throw new AssertionError("a file was used after it was closed");
            }
        }
    }
}
