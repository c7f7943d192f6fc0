package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.core.Stored;
import io.millrace.server.TestServer;
import io.millrace.store.table.Keys;
import io.millrace.store.table.RocksTableFolder;
import io.millrace.store.table.Row;
import io.millrace.store.table.TableFile;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes the zip file that it is given: a data folder with every exhibit, as {@code kill -9} left it. */
public final class SavedFolderWriter {
    static final String[] SETTINGS = {
        "kafka.group.initial.rebalance.delay.ms=0", "kafka.group.share.heartbeat.interval.ms=50"
    };

    /** A server's time never goes back, so one that opens the folder finds that none has passed, whatever the date. */
    private static final Duration AHEAD = Duration.ofDays(80 * 365);

    private static final Duration UNTIL_CHECKPOINT = Duration.ofSeconds(7);
    private static final String DONE = "done";
    private static final int OBJECT_TAG = 1;

    private SavedFolderWriter() {}

    public static void main(String[] arguments) throws Exception {
        Path data = Files.createTempDirectory("millrace-saved");
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process victim = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Victim.class.getName(), data.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        boolean isDone = victim.inputReader(UTF_8).lines().anyMatch(DONE::equals);
        victim.destroyForcibly().waitFor();
        if (!isDone) {
            throw new IllegalStateException("an exhibit failed");
        }
        assertThat(kindsMissingFrom(data))
                .as("what no exhibit stores, besides work that lasts a few batches")
                .containsOnly("SETTLEMENTS");
        // RocksDB's diagnostics name this machine's paths.
        Files.delete(data.resolve("shards/0/table/LOG"));
        zip(data, Path.of(arguments[0]));
    }

    private static List<String> kindsMissingFrom(Path data) throws IllegalAccessException {
        List<String> missing = new ArrayList<>();
        try (TableFile table = RocksTableFolder.inspect(data.resolve("shards/0"))) {
            for (Field kind : Stored.class.getFields()) {
                int number = kind.getInt(null);
                List<Row> rows = kind.getName().endsWith("_ROW")
                        ? table.scan(Keys.of(number), Keys.of(number + 1), 1)
                        : table.scan(Keys.of(OBJECT_TAG, number), Keys.of(OBJECT_TAG, number + 1L), 1);
                if (rows.isEmpty()) {
                    missing.add(kind.getName());
                }
            }
        }
        return missing;
    }

    private static void zip(Path folder, Path target) throws IOException {
        try (Stream<Path> files = Files.walk(folder);
                var zip = new ZipOutputStream(Files.newOutputStream(target, StandardOpenOption.CREATE_NEW))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }

    static final class Victim {
        private Victim() {}

        public static void main(String[] arguments) throws Exception {
            // Its output ends only with the process, which the server's threads would keep alive.
            try {
                TestServer server = new TestServer(Path.of(arguments[0]), SETTINGS);
                server.advanceClock(AHEAD);
                leave(server, Exhibit.Layer.TABLE);
                Thread.sleep(UNTIL_CHECKPOINT.toMillis());
                leave(server, Exhibit.Layer.JOURNAL);
                System.out.println(DONE);
                Thread.currentThread().join();
            } finally {
                System.out.close();
            }
        }

        private static void leave(TestServer server, Exhibit.Layer layer) throws Exception {
            for (Exhibit exhibit : Exhibit.all(new Clients(server), layer).toList()) {
                exhibit.leave();
            }
        }
    }
}
