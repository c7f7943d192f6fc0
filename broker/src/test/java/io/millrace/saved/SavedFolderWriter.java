package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.core.Stored;
import io.millrace.server.TestServer;
import io.millrace.store.table.Keys;
import io.millrace.store.table.RocksTableFolder;
import io.millrace.store.table.Row;
import io.millrace.store.table.TableFile;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Writes the zip file that it is given: a data folder with every exhibit, as {@code kill -9} left it. */
public final class SavedFolderWriter {
    static final String[] SETTINGS = {
        "kafka.group.initial.rebalance.delay.ms=0", "kafka.group.share.heartbeat.interval.ms=50"
    };

    /** A server's time never goes back, so one that opens the folder finds that none has passed, whatever the date. */
    private static final Duration AHEAD = Duration.ofDays(80 * 365);

    private static final Duration UNTIL_CHECKPOINT = Duration.ofSeconds(7);

    private static final int OBJECT_TAG = 1;

    private SavedFolderWriter() {}

    public static void main(String[] arguments) throws Exception {
        Path data = SavedFolders.leftBy(Victim.class);
        assertThat(kindsMissingFrom(data))
                .as("what no exhibit stores, besides work that lasts a few batches")
                .containsOnly("SETTLEMENTS");
        SavedFolders.zip(data, Path.of(arguments[0]));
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

    static final class Victim {
        private Victim() {}

        public static void main(String[] arguments) throws Exception {
            SavedFolders.workUntilKilled(() -> {
                TestServer server = new TestServer(Path.of(arguments[0]), SETTINGS);
                server.advanceClock(AHEAD);
                leave(server, Exhibit.Layer.TABLE);
                Thread.sleep(UNTIL_CHECKPOINT.toMillis());
                leave(server, Exhibit.Layer.JOURNAL);
            });
        }

        private static void leave(TestServer server, Exhibit.Layer layer) throws Exception {
            for (Exhibit exhibit : Exhibit.all(new Clients(server), layer).toList()) {
                exhibit.leave();
            }
        }
    }
}
