package io.millrace.protocol.amqp091;

import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The timers of one connection: heartbeats, and one deadline for whatever the client should be doing. */
final class Watchdog {
    /** Heartbeats go out at twice the agreed rate, and two missed intervals end the connection. */
    private static final int TICKS_PER_INTERVAL = 2;

    private static final int SILENT_TICKS_ALLOWED = 2 * TICKS_PER_INTERVAL;

    private final Channel socket;
    private final FrameWriter out;
    private final Consumer<String> giveUp;
    private @Nullable Future<?> heartbeats;
    private @Nullable Future<?> deadline;
    private @Nullable Future<?> stalledOutput;
    private int silentTicks;

    Watchdog(Channel socket, FrameWriter out, Consumer<String> giveUp) {
        this.socket = socket;
        this.out = out;
        this.giveUp = giveUp;
    }

    void startHeartbeats(int seconds) {
        if (seconds > 0) {
            long tickMillis = seconds * 1000L / TICKS_PER_INTERVAL;
            heartbeats = socket.eventLoop()
                    .scheduleWithFixedDelay(() -> tick(seconds), tickMillis, tickMillis, TimeUnit.MILLISECONDS);
        }
    }

    void noteInput() {
        silentTicks = 0;
    }

    void setDeadline(Duration time, String otherwise) {
        clearDeadline();
        deadline = socket.eventLoop().schedule(() -> giveUp.accept(otherwise), time.toMillis(), TimeUnit.MILLISECONDS);
    }

    void clearDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    boolean hasDeadline() {
        return deadline != null;
    }

    /** The socket takes nothing more. That is the client's own affair, unless it goes on while others suffer for it. */
    void onOutputStalled(Duration patience, BooleanSupplier harmsOthers) {
        if (stalledOutput != null) {
            return;
        }
        Runnable check = () -> {
            if (harmsOthers.getAsBoolean()) {
                giveUp.accept("it does not read its deliveries, and memory is low");
            }
        };
        stalledOutput = socket.eventLoop()
                .scheduleWithFixedDelay(check, patience.toMillis(), patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    void onOutputMoved() {
        if (stalledOutput != null) {
            stalledOutput.cancel(false);
            stalledOutput = null;
        }
    }

    void stop() {
        onOutputMoved();
        clearDeadline();
        if (heartbeats != null) {
            heartbeats.cancel(false);
        }
    }

    private void tick(int seconds) {
        // A client that we have stopped reading cannot be heard, and that is not its fault.
        silentTicks = socket.config().isAutoRead() ? silentTicks + 1 : 0;
        if (silentTicks > SILENT_TICKS_ALLOWED) {
            giveUp.accept("missed heartbeats, with an interval of " + seconds + " s");
        } else if (!out.wroteSinceAsked() && socket.isWritable()) {
            out.heartbeat();
            out.flush();
            out.wroteSinceAsked();
        }
    }
}
