package io.millrace.sim;

import java.util.ArrayDeque;
import java.util.concurrent.Delayed;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A client's thread that is no thread: tasks run at once, and timers when they are told to. */
final class InlineThread extends ScheduledThreadPoolExecutor {
    private static final class Timer extends FutureTask<Object> implements ScheduledFuture<Object> {
        Timer(Runnable task) {
            super(task, null);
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

    private final ArrayDeque<Timer> timers = new ArrayDeque<>();

    InlineThread() {
        super(0);
    }

    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        timers.add(new Timer(task));
        return timers.getLast();
    }

    void runTimers() {
        while (!timers.isEmpty()) {
            timers.remove().run();
        }
    }
}
