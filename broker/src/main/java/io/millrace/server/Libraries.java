package io.millrace.server;

import io.millrace.net.Transport;
import io.millrace.store.table.RocksLibrary;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** Loads the libraries that every server needs, on a thread of its own. */
final class Libraries {
    private Libraries() {}

    /** It never fails: a library that does not load says why when it is first used. */
    static CompletableFuture<?> loadAhead() {
        return CompletableFuture.runAsync(Libraries::load, task -> new Thread(task, "millrace-start").start())
                .exceptionally(reportedLater -> null);
    }

    private static void load() {
        var unused = LoggerFactory.getILoggerFactory();
        Transport.load();
        RocksLibrary.load();
    }
}
