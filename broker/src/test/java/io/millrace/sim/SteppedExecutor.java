package io.millrace.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** Keeps its tasks until the simulator runs them. */
final class SteppedExecutor implements Executor {
    private final List<Runnable> tasks = new ArrayList<>();

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    boolean isIdle() {
        return tasks.isEmpty();
    }

    void runOldest() {
        tasks.remove(0).run();
    }

    void runAny(Dice dice) {
        tasks.remove(dice.below(tasks.size())).run();
    }
}
