package io.millrace.sim;

import java.util.ArrayDeque;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A client's thread that is no thread: tasks run at once, and timers when they are told to. */
final class InlineThread extends ScheduledThreadPoolExecutor {
    private static final class Timer<V> extends FutureTask<V> implements ScheduledFuture<V> {
        Timer(Callable<V> task) {
            super(task);
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return 0;
        }

        @Override
        public int compareTo(Delayed other) {
            return 0;
        }
    }

    private final ArrayDeque<Timer<?>> timers = new ArrayDeque<>();

    InlineThread() {
        super(0, task -> {
            throw new AssertionError("a real thread would keep the seed from deciding the story");
        });
    }

    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        Timer<V> timer = new Timer<>(task);
        timers.add(timer);
        return timer;
    }

    void runTimers() {
        while (!timers.isEmpty()) {
            timers.remove().run();
        }
    }
}
