package io.millrace.sim;

import static io.millrace.sim.Promise.check;

/** Follows the size of the streams that the disk budget covers, to know when it may drop records and when it must. */
final class ModelBudget {
    private long keptBytes;
    private long newBytes;
    private boolean ranTimers;

    /** At least as many as have come under the budget. */
    void add(long bytes) {
        newBytes += bytes;
    }

    boolean mayDrop(long budgetBytes) {
        return budgetBytes > 0 && keptBytes + newBytes > budgetBytes;
    }

    void observe(Step step) {
        ranTimers = step.command() == null || (ranTimers && !step.endsClients());
    }

    /** After each entry. A batch may leave what it has added to the next one that runs timers. */
    void judge(long bytes, long budgetBytes) {
        if (!ranTimers) {
            return;
        }
        ranTimers = false;
        check(budgetBytes == 0 || bytes <= budgetBytes + newBytes, "streams stay over the budget", bytes, budgetBytes);
        keptBytes = bytes;
        newBytes = 0;
    }
}
