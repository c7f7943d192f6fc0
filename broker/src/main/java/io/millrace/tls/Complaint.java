package io.millrace.tls;

import io.millrace.codec.Printable;
import io.netty.channel.Channel;
import java.net.SocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One kind of trouble at one port. A client that tries again in a loop costs the log a line now and then. */
final class Complaint {
    private static final Logger LOG = LoggerFactory.getLogger(Complaint.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final int MAX_REASON_LENGTH = 300;

    private final String port;
    private long loggedNanos;
    private long unlogged = -1;

    Complaint(String port) {
        this.port = port;
    }

    void about(Channel socket, @Nullable SocketAddress caller, String reason) {
        String line = line(socket.eventLoop().ticker().nanoTime(), caller, reason);
        if (line != null) {
            LOG.warn("{}", line);
        }
    }

    /** Null if it is too soon for another. */
    synchronized @Nullable String line(long nowNanos, @Nullable SocketAddress caller, String reason) {
        if (unlogged >= 0 && nowNanos - loggedNanos < INTERVAL.toNanos()) {
            unlogged++;
            return null;
        }
        String others = unlogged > 0 ? " (and " + unlogged + " like it since the last such line)" : "";
        loggedNanos = nowNanos;
        unlogged = 0;
        return "Closing " + caller + " on the " + port + ": "
                + Printable.of(reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH))) + others;
    }
}
