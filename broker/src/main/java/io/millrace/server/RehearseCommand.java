package io.millrace.server;

import io.millrace.store.table.RocksLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Starts and stops a server on free ports of loopback, so that the launcher can archive the classes that a start loads. */
@Command(name = "rehearse", hidden = true)
@SuppressWarnings("NullAway.Init") // Picocli sets the field.
final class RehearseCommand implements Callable<Integer> {
    @Parameters(paramLabel = "CACHE")
    private Path cache;

    @Override
    public Integer call() throws IOException {
        RocksLibrary.unpackTo(cache);
        Path data = cache.resolve("data");
        new EmbeddedServer(Map.of(Setting.DATA.key(), data.toString(), Setting.DISK_RESERVE.key(), "8MiB")).close();
        try (Stream<Path> files = Files.walk(data)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
        return 0;
    }
}
