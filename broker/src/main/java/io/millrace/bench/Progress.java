package io.millrace.bench;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Prints a line each second, with the rates since the line before. */
final class Progress {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final PrintWriter out;
    private final Window window;
    private Counts last = Counts.NONE;
    private long lastNanos;
    private long seconds;

    Progress(PrintWriter out, Window window) {
        this.out = out;
        this.window = window;
        this.lastNanos = window.startNanos();
    }

    void update(Counts counts, long nowNanos) {
        long elapsedSeconds = (nowNanos - window.startNanos()) / INTERVAL_NANOS;
        if (elapsedSeconds == seconds) {
            return;
        }
        double interval = (nowNanos - lastNanos) / 1e9;
        out.format(
                Locale.ROOT,
                "%4d s  confirmed %,9.0f/s  received %,9.0f/s  backlog %,9d%s%n",
                elapsedSeconds,
                (counts.confirmed() - last.confirmed()) / interval,
                (counts.received() - last.received()) / interval,
                counts.lost(),
                phase(window.startNanos() + seconds * INTERVAL_NANOS));
        last = counts;
        lastNanos = nowNanos;
        seconds = elapsedSeconds;
    }

    private String phase(long nanos) {
        if (!window.isWarm(nanos)) {
            return "  (warm-up)";
        }
        return window.isOver(nanos) ? "  (draining)" : "";
    }
}
