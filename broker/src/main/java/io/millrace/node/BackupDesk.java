package io.millrace.node;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets other threads copy a checkpoint of this node, by the same requests as a peer that catches up. */
public final class BackupDesk {
    /** A checkpoint, by its journal index, that is held under this id. */
    public record Held(long id, long batch) {}

    private final ConcurrentLinkedQueue<Consumer<@Nullable Backups>> requests = new ConcurrentLinkedQueue<>();
    private final Runnable wake;

    BackupDesk(Runnable wake) {
        this.wake = wake;
    }

    /** Holds a checkpoint with all that this node has applied so far. */
    public CompletableFuture<Held> begin() {
        return ask(Backups::begin);
    }

    /** One at a time for each id. */
    public CompletableFuture<byte[]> read(long id, byte[] request) {
        return ask((backups, answer) -> backups.read(id, request, answer));
    }

    public CompletableFuture<Boolean> end(long id) {
        return ask((backups, answer) -> {
            backups.end(id);
            answer.complete(true);
        });
    }

    /** On the engine's thread. */
    void serve(@Nullable Replica replica) {
        for (Consumer<@Nullable Backups> request = requests.poll(); request != null; request = requests.poll()) {
            request.accept(replica == null ? null : replica.backups());
        }
    }

    private <T> CompletableFuture<T> ask(BiConsumer<Backups, CompletableFuture<T>> request) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        requests.add(backups -> {
            if (backups == null) {
                answer.completeExceptionally(new LinkLostException());
            } else {
                request.accept(backups, answer);
            }
        });
        wake.run();
        return answer;
    }
}
