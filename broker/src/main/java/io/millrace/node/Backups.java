package io.millrace.node;

import io.millrace.codec.MalformedException;
import io.millrace.engine.command.Refusal;
import io.millrace.store.Export;
import io.millrace.store.Store;
import io.millrace.store.disk.DamageException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** Holds this replica's checkpoints for those who are copying them. The engine's thread calls it. */
final class Backups implements AutoCloseable {
    private static final int MAX_AT_ONCE = 4;

    /** A held checkpoint keeps dead segments on the disk, so one that nobody reads is let go. */
    private static final long IDLE_MILLIS = 60_000;

    private static final String SHORT_OF_DISK = "the node's disk is too full";

    private record Wish(long atLeast, CompletableFuture<BackupDesk.Held> answer) {}

    private static final class Copy {
        private final Export export;
        private long lapseMillis;
        private volatile boolean busy;

        Copy(Export export) {
            this.export = export;
        }
    }

    private final Store store;
    private final Checkpointer checkpointer;
    private final Executor background;
    private final RandomGenerator random;
    private final List<Wish> wishes = new ArrayList<>();
    private final Map<Long, Copy> copies = new HashMap<>();
    private long nowMillis;

    Backups(Store store, Checkpointer checkpointer, Executor background, RandomGenerator random) {
        this.store = store;
        this.checkpointer = checkpointer;
        this.background = background;
        this.random = random;
    }

    void begin(CompletableFuture<BackupDesk.Held> answer) {
        if (wishes.size() + copies.size() >= MAX_AT_ONCE) {
            refuse(answer, MAX_AT_ONCE + " backups are under way already");
        } else {
            wishes.add(new Wish(checkpointer.lastIndex(), answer));
        }
    }

    void read(long id, byte[] request, CompletableFuture<byte[]> answer) {
        Copy copy = copies.get(id);
        if (copy == null || copy.busy) {
            refuse(
                    answer,
                    "the backup has lapsed: it was idle for a minute, the disk is too full, or the node has restarted");
            return;
        }
        copy.busy = true;
        copy.lapseMillis = Long.MAX_VALUE;
        background.execute(() -> {
            try {
                byte[] part = copy.export.answer(request);
                copy.busy = false;
                answer.complete(part);
            } catch (DamageException | MalformedException | UncheckedIOException e) {
                copy.busy = false;
                refuse(answer, String.valueOf(e.getMessage()));
            }
        });
    }

    void end(long id) {
        Copy copy = copies.get(id);
        if (copy != null) {
            copy.lapseMillis = nowMillis;
        }
    }

    /** Call it right after the checkpointer's step, since under load the next checkpoint starts in the next. */
    void step(long millis, boolean diskIsCritical) {
        nowMillis = millis;
        if (wishes.isEmpty() && copies.isEmpty()) {
            return;
        }
        wishes.removeIf(wish -> serve(wish, diskIsCritical));
        copies.values().removeIf(copy -> lapses(copy, diskIsCritical));
    }

    long dueMillis() {
        return copies.isEmpty()
                ? Long.MAX_VALUE
                : copies.values().stream()
                        .filter(copy -> !copy.busy)
                        .mapToLong(copy -> copy.lapseMillis)
                        .min()
                        .orElse(Long.MAX_VALUE);
    }

    @Override
    public void close() {
        wishes.forEach(wish -> wish.answer().completeExceptionally(new LinkLostException()));
        copies.values().forEach(copy -> copy.export.close());
    }

    private boolean serve(Wish wish, boolean diskIsCritical) {
        if (diskIsCritical || checkpointer.isWaitingForRoom()) {
            refuse(wish.answer(), SHORT_OF_DISK);
            return true;
        }
        if (checkpointer.isRunning()) {
            return false;
        }
        if (store.checkpointIndex() < wish.atLeast()) {
            checkpointer.dueBy(nowMillis);
            return false;
        }
        long id = random.nextLong() >>> 12;
        Copy copy = new Copy(store.export());
        copy.lapseMillis = nowMillis + IDLE_MILLIS;
        copies.put(id, copy);
        wish.answer().complete(new BackupDesk.Held(id, copy.export.index()));
        return true;
    }

    private boolean lapses(Copy copy, boolean diskIsCritical) {
        if (copy.busy) {
            return false;
        }
        copy.lapseMillis = Math.min(copy.lapseMillis, nowMillis + IDLE_MILLIS);
        boolean lapses = diskIsCritical || copy.lapseMillis <= nowMillis;
        if (lapses) {
            copy.export.close();
        }
        return lapses;
    }

    private static void refuse(CompletableFuture<?> answer, String why) {
        answer.completeExceptionally(Refusal.Reason.RESOURCE_LOCKED.because(why));
    }
}
