package io.millrace.faults;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Harm to the files of a node that is down. */
public final class Folders {
    private static final List<String> PARTS = List.of("journal", "segments", "table");

    /** Several, since much of a journal file is unused. */
    private static final int FLIPS = 8;

    private Folders() {}

    public static void delete(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Flips bytes in one file of a shard, and returns that file. Each part of the shard is as likely. */
    static Path damage(Path shard, RandomGenerator random) {
        List<List<Path>> parts = PARTS.stream()
                .map(part -> filledFiles(shard.resolve(part)))
                .filter(files -> !files.isEmpty())
                .toList();
        List<Path> files = parts.get(random.nextInt(parts.size()));
        Path victim = files.get(random.nextInt(files.size()));
        try (RandomAccessFile file = new RandomAccessFile(victim.toFile(), "rw")) {
            for (long position :
                    random.longs(FLIPS, 0, file.length()).distinct().toArray()) {
                file.seek(position);
                int flipped = ~file.read();
                file.seek(position);
                file.write(flipped);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return victim;
    }

    private static List<Path> filledFiles(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(
                            path -> Files.isRegularFile(path) && path.toFile().length() > 0)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
