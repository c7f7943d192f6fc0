package io.millrace.node;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Runs one owner's tasks in the background, and knows when none is left, so that the owner can close its files. */
final class Tasks implements Executor {
    private final Executor background;
    private final Consumer<Throwable> onFailure;
    private final Runnable wake;
    private final AtomicInteger unfinished = new AtomicInteger();

    /** @param wake called after each task */
    Tasks(Executor background, Consumer<Throwable> onFailure, Runnable wake) {
        this.background = background;
        this.onFailure = onFailure;
        this.wake = wake;
    }

    @Override
    public void execute(Runnable task) {
        unfinished.incrementAndGet();
        background.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
                onFailure.accept(e);
            }
            unfinished.decrementAndGet();
            wake.run();
        });
    }

    boolean isIdle() {
        return unfinished.get() == 0;
    }
}
