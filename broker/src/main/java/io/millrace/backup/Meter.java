package io.millrace.backup;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Tells of long work once a second. */
public final class Meter {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Consumer<String> out;
    private long toldNanos = System.nanoTime();

    public Meter(Consumer<String> out) {
        this.out = out;
    }

    public static String size(long bytes) {
        return bytes < 1 << 20
                ? String.format(Locale.ROOT, "%,d KiB", (bytes + 1023) >> 10)
                : String.format(Locale.ROOT, "%,.1f MiB", bytes / (double) (1 << 20));
    }

    void show(String verb, long bytes, long done, long total) {
        if (System.nanoTime() - toldNanos >= INTERVAL_NANOS) {
            toldNanos = System.nanoTime();
            out.accept(verb + " " + size(bytes) + ", " + Math.min(99, (int) (100.0 * done / Math.max(1, total))) + "%");
        }
    }
}
