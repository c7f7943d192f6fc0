package io.millrace.node;

import io.millrace.engine.view.PartitionView;
import io.millrace.store.activity.ActivityFiles;
import io.millrace.store.activity.Event;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets other threads read this node's activity log, and add what only this node knows. */
public final class ActivityDesk {
    /** Anybody who reaches a port can fail to log in, and must not push the messages' record out by that. */
    private static final int MAX_NOTES_PER_MINUTE = 600;

    private static final long MINUTE_MILLIS = 60_000;
    private static final int MAX_TEXT_LENGTH = 500;

    private final ConcurrentLinkedQueue<Consumer<@Nullable Replica>> requests = new ConcurrentLinkedQueue<>();
    private final TimeSource time;
    private final Runnable wake;
    private long minute;
    private int notesThisMinute;

    ActivityDesk(TimeSource time, Runnable wake) {
        this.time = time;
        this.wake = wake;
    }

    /** Completes on the engine's thread, so search on another. It fails while the node is catching up. */
    public CompletableFuture<ActivityFiles> files() {
        CompletableFuture<ActivityFiles> files = new CompletableFuture<>();
        submit(replica -> {
            if (replica == null) {
                files.completeExceptionally(new LinkLostException());
            } else {
                files.complete(replica.activity().flushed());
            }
        });
        return files;
    }

    /** It does not pass through the journal, so a crash loses the notes since the last checkpoint. */
    public void note(String actor, String text) {
        long nowMillis = time.wallMillis();
        if (mayNote(nowMillis)) {
            Event note = Event.note(nowMillis, "", actor, text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH)));
            submit(replica -> {
                if (replica != null) {
                    replica.activity().note(note);
                }
            });
        }
    }

    /** Records are on their way to a client. It wakes nobody, and so waits for the engine's next turn. */
    public void fetched(PartitionView partition, long from, long to, String client) {
        long nowMillis = time.wallMillis();
        requests.add(replica -> {
            if (replica != null) {
                replica.activity().fetched(partition.spot(from), to - from, client, nowMillis);
            }
        });
    }

    /** On the engine's thread. Returns whether there was anything to do. */
    boolean serve(@Nullable Replica replica) {
        boolean any = !requests.isEmpty();
        for (Consumer<@Nullable Replica> request = requests.poll(); request != null; request = requests.poll()) {
            request.accept(replica);
        }
        return any;
    }

    private synchronized boolean mayNote(long nowMillis) {
        if (nowMillis / MINUTE_MILLIS != minute) {
            minute = nowMillis / MINUTE_MILLIS;
            notesThisMinute = 0;
        }
        return notesThisMinute++ < MAX_NOTES_PER_MINUTE;
    }

    private void submit(Consumer<@Nullable Replica> request) {
        requests.add(request);
        wake.run();
    }
}
