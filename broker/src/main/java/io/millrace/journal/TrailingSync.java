package io.millrace.journal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Syncs a journal's newest file in the background, again and again for as long as it is written to. */
final class TrailingSync {
    private record Written(JournalFile file, long index) {}

    private final Executor background;
    private final Consumer<Throwable> onFailure;
    private final AtomicBoolean following = new AtomicBoolean();
    private volatile @Nullable Written written;
    private volatile long syncedIndex;

    /** After a failed sync the system counts the pages as clean, so a later one would prove nothing. */
    private @Nullable RuntimeException failure;

    TrailingSync(Executor background, long syncedIndex, Consumer<Throwable> onFailure) {
        this.background = background;
        this.syncedIndex = syncedIndex;
        this.onFailure = onFailure;
    }

    long syncedIndex() {
        return syncedIndex;
    }

    /** Call {@link #catchUp} before writing to another file. */
    void onWritten(JournalFile file, long index) {
        written = new Written(file, index);
        if (following.compareAndSet(false, true)) {
            background.execute(this::follow);
        }
    }

    /** From any thread: returns once all that was written before the call is synced. */
    synchronized void catchUp() {
        if (failure != null) {
            throw failure;
        }
        Written last = written;
        if (last != null && last.index() > syncedIndex) {
            try {
                last.file().sync();
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
            syncedIndex = last.index();
        }
    }

    private void follow() {
        try {
            do {
                catchUp();
                following.set(false);
            } while (requireNonNull(written).index() > syncedIndex && following.compareAndSet(false, true));
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }
}
