package io.millrace.node;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which thread takes a node's next turn; never two at once. Mostly that is the node's own, so that sockets are
 * served during a sync. But when batches are tiny and the disk is quick there is nothing to overlap, and waking a thread
 * and being woken by it makes up much of a message's latency. Then the event loop that brought the commands takes the
 * turn, once it has served its other sockets.
 */
final class Turns {
    private static final long MAX_BORROWED_NANOS = 1_000_000;
    private static final long MAX_SLEEP_MILLIS = 3_600_000;

    /** The part of a node that takes turns. */
    interface Worker {
        boolean step();

        long idleMillis();

        boolean isLightlyLoaded();

        boolean isStopped();
    }

    private final TimeSource time;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicBoolean borrowIsPending = new AtomicBoolean();
    private volatile @Nullable Thread owner;
    private volatile Supplier<@Nullable Executor> currentLoop = () -> null;
    private volatile boolean mayBorrow;

    // Guarded by the lock.
    private @Nullable Worker worker;
    private @Nullable Throwable borrowedFailure;
    private long usualTurnNanos;
    private long ownerWakesAtNanos;

    Turns(TimeSource time) {
        this.time = time;
    }

    void borrowFrom(Supplier<@Nullable Executor> loopOfCurrentThread) {
        currentLoop = loopOfCurrentThread;
    }

    /** From any thread: there is something to do. */
    void wake() {
        Executor loop = mayBorrow ? currentLoop.get() : null;
        if (loop == null) {
            LockSupport.unpark(owner);
        } else if (!borrowIsPending.getAndSet(true)) {
            loop.execute(this::takeBorrowedTurn);
        }
    }

    /** Takes turns on this thread until the worker stops or fails. No turn follows. */
    void run(Worker node) {
        owner = Thread.currentThread();
        lock.lock();
        try {
            worker = node;
            while (borrowedFailure == null && !node.isStopped()) {
                if (!step(node) && !node.isStopped()) {
                    sleep(idleNanos(node));
                }
            }
            if (borrowedFailure != null) {
                throw borrowedFailure instanceof RuntimeException known
                        ? known
                        : new IllegalStateException(borrowedFailure);
            }
        } finally {
            worker = null;
            mayBorrow = false;
            lock.unlock();
        }
    }

    private void sleep(long nanos) {
        ownerWakesAtNanos = time.monotonicNanos() + nanos;
        lock.unlock();
        LockSupport.parkNanos(this, nanos);
        lock.lock();
    }

    private void takeBorrowedTurn() {
        borrowIsPending.set(false);
        boolean allDone = false;
        if (lock.tryLock()) {
            try {
                Worker node = worker;
                if (node != null && borrowedFailure == null && node.isLightlyLoaded()) {
                    step(node);
                    // Only a step that finds nothing to do shows that the node may sleep.
                    allDone = !step(node) && time.monotonicNanos() + idleNanos(node) - ownerWakesAtNanos >= 0;
                }
            } catch (RuntimeException | Error e) {
                borrowedFailure = e;
            } finally {
                lock.unlock();
            }
        }
        if (!allDone) {
            LockSupport.unpark(owner);
        }
    }

    private boolean step(Worker node) {
        long startNanos = time.monotonicNanos();
        boolean worked = node.step();
        if (worked) {
            usualTurnNanos += (time.monotonicNanos() - startNanos - usualTurnNanos) / 64;
            mayBorrow = usualTurnNanos < MAX_BORROWED_NANOS && node.isLightlyLoaded();
        }
        return worked;
    }

    private static long idleNanos(Worker node) {
        return TimeUnit.MILLISECONDS.toNanos(Math.min(node.idleMillis(), MAX_SLEEP_MILLIS));
    }
}
