package io.millrace.journal.raft;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The pool in which JRaft wakes a replicator for each new entry. It runs its tasks on the mesh's loop, which has to wake
 * anyway to send the entry. JRaft keeps a group's pool for ever, so in the end this one lets go of the loop.
 */
final class LoopPool extends ThreadPoolExecutor {
    private volatile @Nullable Executor loop;

    LoopPool(Executor loop) {
        super(
                0,
                Integer.MAX_VALUE,
                1,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                new DefaultThreadFactory("millrace-raft-stop", true));
        this.loop = loop;
    }

    @Override
    public void execute(Runnable task) {
        Executor target = loop;
        if (target == null) {
            super.execute(task);
        } else {
            target.execute(task);
        }
    }

    /** Later tasks get threads of their own. Those with which JRaft stops would block the loop. */
    void leaveLoop() {
        loop = null;
    }
}
