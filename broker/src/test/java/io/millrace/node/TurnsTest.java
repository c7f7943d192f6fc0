package io.millrace.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TurnsTest implements TimeSource {
    private final Turns turns = new Turns(this, 1_000_000);
    private final AtomicLong nowNanos = new AtomicLong();
    private final Loop loop = new Loop();
    private final Jobs node = new Jobs();
    private final Thread test = Thread.currentThread();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Thread owner = new Thread(() -> {
        try {
            turns.run(node);
            ended.complete(null);
        } catch (RuntimeException e) {
            ended.completeExceptionally(e);
        }
    });

    @BeforeEach
    void startLightlyLoaded() {
        turns.borrowFrom(() -> Thread.currentThread() == test ? loop : null);
        node.jobs.add(() -> {});
        owner.start();
        runLoopOnceTheOwnerSleeps();
    }

    @Override
    public long wallMillis() {
        return 0;
    }

    @Override
    public long monotonicNanos() {
        return nowNanos.get();
    }

    @AfterEach
    void stop() throws InterruptedException {
        node.stopped = true;
        LockSupport.unpark(owner);
        owner.join();
    }

    @Test
    void underALightLoadTheEventLoopTakesTheTurn() {
        assertThat(threadOfNextJob()).isSameAs(test);
    }

    @Test
    void underAHeavyLoadTheNodesOwnThreadDoes() {
        node.light = false;

        assertThat(threadOfNextJob()).isSameAs(owner);
    }

    @Test
    void aSlowDiskIsNotWaitedForOnTheEventLoop() {
        post(() -> nowNanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(100)));
        runLoopOnceTheOwnerSleeps();

        assertThat(threadOfNextJob()).isSameAs(owner);
    }

    @Test
    void aTimerThatABorrowedTurnSetsWakesTheOwner() {
        post(() -> node.idleMillis = 10);
        runLoopOnceTheOwnerSleeps();

        CompletableFuture<Thread> timer = new CompletableFuture<>();
        node.jobs.add(() -> timer.complete(Thread.currentThread()));
        assertThat(timer).succeedsWithin(Duration.ofSeconds(30)).isSameAs(owner);
    }

    @Test
    void theEventLoopWaitsForAVeryShortTimerItself() {
        post(() -> node.idleMillis = 1);
        runLoopOnceTheOwnerSleeps();

        assertThat(loop.delaysNanos).containsExactly(1_000_000L);
    }

    @Test
    void workFromAnotherThreadGoesToTheLoopThatLastBroughtSome() {
        threadOfNextJob();
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        CompletableFuture.runAsync(() -> post(() -> thread.complete(Thread.currentThread())))
                .join();
        runLoopOnceTheOwnerSleeps();

        assertThat(thread).isCompletedWithValue(test);
    }

    @Test
    void aFailureInABorrowedTurnStopsTheNode() {
        post(() -> {
            throw new IllegalStateException("the sync failed");
        });
        runLoopOnceTheOwnerSleeps();

        assertThat(ended)
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .withMessageContaining("the sync failed");
    }

    private Thread threadOfNextJob() {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        post(() -> thread.complete(Thread.currentThread()));
        runLoopOnceTheOwnerSleeps();
        return thread.orTimeout(30, TimeUnit.SECONDS).join();
    }

    private void post(Runnable job) {
        node.jobs.add(job);
        turns.wake();
    }

    private void runLoopOnceTheOwnerSleeps() {
        await().until(() -> owner.getState() == Thread.State.TIMED_WAITING);
        for (Runnable task = loop.tasks.poll(); task != null; task = loop.tasks.poll()) {
            task.run();
        }
    }

    /** The test runs its tasks, and only notes its timers. */
    private static final class Loop extends ScheduledThreadPoolExecutor {
        final ConcurrentLinkedQueue<Runnable> tasks = new ConcurrentLinkedQueue<>();
        final List<Long> delaysNanos = new ArrayList<>();

        Loop() {
            super(0, task -> null);
        }

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            delaysNanos.add(unit.toNanos(delay));
            return super.schedule(task, delay, unit);
        }
    }

    private static final class Jobs implements Turns.Worker {
        final ConcurrentLinkedQueue<Runnable> jobs = new ConcurrentLinkedQueue<>();
        volatile long idleMillis = Long.MAX_VALUE;
        volatile boolean light = true;
        volatile boolean stopped;

        @Override
        public boolean step() {
            Runnable job = jobs.poll();
            if (job != null) {
                job.run();
            }
            return job != null;
        }

        @Override
        public long idleNanos() {
            return TimeUnit.MILLISECONDS.toNanos(idleMillis);
        }

        @Override
        public boolean isLightlyLoaded() {
            return light;
        }

        @Override
        public boolean isStopped() {
            return stopped;
        }
    }
}
