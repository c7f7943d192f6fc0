package io.millrace.node;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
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

    private static final long MAX_SLEEP_NANOS = TimeUnit.HOURS.toNanos(1);

    /** A loop waits for this long by itself, which spares waking the node's thread only to put it to sleep again. */
    private static final long MAX_LOOP_WAIT_NANOS = 5_000_000;

    /** The part of a node that takes turns. */
    interface Worker {
        boolean step();

        long idleNanos();

        boolean isLightlyLoaded();

        boolean isStopped();
    }

    private final TimeSource time;
    private final long maxBorrowedNanos;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicBoolean borrowIsPending = new AtomicBoolean();
    private volatile @Nullable Thread owner;
    private volatile Supplier<@Nullable ScheduledExecutorService> currentLoop = () -> null;
    private volatile @Nullable ScheduledExecutorService lastLoop;
    private volatile boolean mayBorrow;

    // Guarded by the lock.
    private @Nullable Worker worker;
    private @Nullable Throwable borrowedFailure;
    private @Nullable ScheduledFuture<?> loopTimer;
    private long usualTurnNanos;
    private long ownerWakesAtNanos;

    /** @param maxBorrowedNanos a loop takes turns only while they are usually shorter than this */
    Turns(TimeSource time, long maxBorrowedNanos) {
        this.maxBorrowedNanos = maxBorrowedNanos;
        this.time = time;
    }

    void borrowFrom(Supplier<@Nullable ScheduledExecutorService> loopOfCurrentThread) {
        currentLoop = loopOfCurrentThread;
    }

    /** From any thread: there is something to do. */
    void wake() {
        ScheduledExecutorService loop = mayBorrow ? loopToBorrow() : null;
        if (loop == null) {
            LockSupport.unpark(owner);
        } else if (!borrowIsPending.getAndSet(true)) {
            loop.execute(() -> takeBorrowedTurn(loop));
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

    /** When a commit comes from elsewhere, its effects are most likely for the loop that brought the last commands. */
    private @Nullable ScheduledExecutorService loopToBorrow() {
        ScheduledExecutorService loop = currentLoop.get();
        if (loop == null) {
            return lastLoop;
        }
        lastLoop = loop;
        return loop;
    }

    private void takeBorrowedTurn(ScheduledExecutorService loop) {
        borrowIsPending.set(false);
        boolean allDone = false;
        if (lock.tryLock()) {
            try {
                Worker node = worker;
                if (node != null && borrowedFailure == null && node.isLightlyLoaded()) {
                    step(node);
                    // Only a step that finds nothing to do shows that the node may sleep.
                    allDone = !step(node) && isWokenInTime(idleNanos(node), loop);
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

    private boolean isWokenInTime(long idleNanos, ScheduledExecutorService loop) {
        if (loopTimer != null) {
            loopTimer.cancel(false);
            loopTimer = null;
        }
        if (time.monotonicNanos() + idleNanos - ownerWakesAtNanos >= 0) {
            return true;
        }
        if (idleNanos <= MAX_LOOP_WAIT_NANOS) {
            loopTimer = loop.schedule(this::wake, idleNanos, TimeUnit.NANOSECONDS);
        }
        return loopTimer != null;
    }

    private boolean step(Worker node) {
        long startNanos = time.monotonicNanos();
        boolean worked = node.step();
        if (worked) {
            usualTurnNanos += (time.monotonicNanos() - startNanos - usualTurnNanos) / 64;
            mayBorrow = usualTurnNanos < maxBorrowedNanos && node.isLightlyLoaded();
        }
        return worked;
    }

    private static long idleNanos(Worker node) {
        return Math.min(node.idleNanos(), MAX_SLEEP_NANOS);
    }
}
