package io.millrace.protocol.shared;

import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The timers of one connection: heartbeats, and one deadline for whatever the client should be doing. */
public final class Watchdog {
    private static final int CHECKS_PER_SILENCE = 4;

    private final Channel socket;
    private final WriteBuffer out;
    private final Consumer<String> giveUp;
    private @Nullable Future<?> heartbeats;
    private @Nullable Future<?> listening;
    private @Nullable Future<?> deadline;
    private @Nullable Future<?> stalledOutput;
    private int silentChecks;

    public Watchdog(Channel socket, WriteBuffer out, Consumer<String> giveUp) {
        this.socket = socket;
        this.out = out;
        this.giveUp = giveUp;
    }

    /** Runs {@code beat}, which writes a heartbeat, after each interval in which nothing else has left. */
    public void sendHeartbeats(Duration interval, Runnable beat) {
        heartbeats = every(interval, () -> {
            if (!out.wroteSinceAsked() && socket.isWritable()) {
                beat.run();
                out.flush();
                out.wroteSinceAsked();
            }
        });
    }

    /** Gives up on a client that has been silent for this long, or for up to a quarter longer. */
    public void expectInput(Duration silence, String otherwise) {
        listening = every(silence.dividedBy(CHECKS_PER_SILENCE), () -> {
            // A client that we have stopped reading cannot be heard, and that is not its fault.
            silentChecks = socket.config().isAutoRead() ? silentChecks + 1 : 0;
            if (silentChecks > CHECKS_PER_SILENCE) {
                giveUp.accept(otherwise);
            }
        });
    }

    public void noteInput() {
        silentChecks = 0;
    }

    public void setDeadline(Duration time, String otherwise) {
        clearDeadline();
        deadline = socket.eventLoop().schedule(() -> giveUp.accept(otherwise), time.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void clearDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    public boolean hasDeadline() {
        return deadline != null;
    }

    /** The socket takes nothing more. That is the client's own affair, unless it goes on while others suffer for it. */
    public void onOutputStalled(Duration patience, BooleanSupplier harmsOthers) {
        if (stalledOutput != null) {
            return;
        }
        Runnable check = () -> {
            if (harmsOthers.getAsBoolean()) {
                giveUp.accept("it does not read its deliveries, and memory is low");
            }
        };
        stalledOutput = every(patience, check);
    }

    public void onOutputMoved() {
        if (stalledOutput != null) {
            stalledOutput.cancel(false);
            stalledOutput = null;
        }
    }

    public void stop() {
        onOutputMoved();
        clearDeadline();
        if (heartbeats != null) {
            heartbeats.cancel(false);
        }
        if (listening != null) {
            listening.cancel(false);
        }
    }

    private Future<?> every(Duration interval, Runnable task) {
        long millis = Math.max(1, interval.toMillis());
        return socket.eventLoop().scheduleWithFixedDelay(task, millis, millis, TimeUnit.MILLISECONDS);
    }
}
