package io.millrace.node;

import io.millrace.engine.Engine;
import io.millrace.engine.stream.Compactable;
import io.millrace.store.Log;
import io.millrace.store.Sifting;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Compacts this replica's partitions, in rounds. A round reads as many of them as one map of keys has room for, and then
 * waits while checkpoints rewrite them.
 */
final class Compactor {
    private static final long NEVER = Long.MAX_VALUE;

    private final Engine engine;
    private final Checkpointer checkpointer;
    private final Budgets budgets;
    private final Executor background;
    private final Set<Compactable> toExamine = new LinkedHashSet<>();
    private final Set<Compactable> notYetDue = new LinkedHashSet<>();
    private final List<CompactionPass> passes = new ArrayList<>();
    private final List<Sifting> siftings = new ArrayList<>();
    private @Nullable KeyMap keys;
    private volatile boolean reading;
    private int finished;
    private long wakeMillis = NEVER;
    private long seenEngineMillis;
    private long seenAtMillis;

    /** @param background must wake the node after each task */
    Compactor(Engine engine, Checkpointer checkpointer, Budgets budgets, Executor background) {
        this.engine = engine;
        this.checkpointer = checkpointer;
        this.budgets = budgets;
        this.background = background;
    }

    /** When it has something to do even if nothing happens. */
    long dueMillis() {
        return passes.isEmpty() ? wakeMillis : NEVER;
    }

    /** Does one slice of work, and returns whether there was any. */
    boolean step(long nowMillis) {
        if (engine.timeMillis() != seenEngineMillis) {
            seenEngineMillis = engine.timeMillis();
            seenAtMillis = nowMillis;
        }
        if (reading) {
            return false;
        }
        if (!siftings.isEmpty()) {
            return finishPasses(nowMillis);
        }
        if (passes.isEmpty() && toExamine.isEmpty()) {
            findCandidates(nowMillis);
            return !toExamine.isEmpty();
        }
        if (!startReading() && !examineSome(nowMillis)) {
            passes.removeIf(pass -> !pass.partition().isWanted());
            passes.forEach(pass -> siftings.add(pass.startSifting()));
            keys = null;
        }
        return true;
    }

    private void findCandidates(long nowMillis) {
        engine.takeCompactable(toExamine);
        if (nowMillis >= wakeMillis) {
            toExamine.addAll(notYetDue);
            notYetDue.clear();
            wakeMillis = NEVER;
        }
    }

    private boolean startReading() {
        Runnable task = passes.isEmpty()
                ? null
                : passes.get(passes.size() - 1).nextReading(budgets.store().segmentBytes());
        if (task != null) {
            reading = true;
            background.execute(() -> {
                task.run();
                reading = false;
            });
        }
        return task != null;
    }

    /** Returns false if the round can take no more. A pass with little room would rewrite much for little gain. */
    private boolean examineSome(long nowMillis) {
        if (toExamine.isEmpty() || (keys != null && keys.isHalfFull())) {
            return false;
        }
        int begun = passes.size();
        Iterator<Compactable> candidates = toExamine.iterator();
        for (int left = budgets.objectsPerSlice(); left > 0 && candidates.hasNext() && passes.size() == begun; left--) {
            Compactable partition = candidates.next();
            candidates.remove();
            notYetDue.remove(partition);
            if (partition.isWanted()) {
                examine(partition, nowMillis);
            }
        }
        return true;
    }

    private void examine(Compactable partition, long nowMillis) {
        Log log = partition.log();
        CleanPoint clean = CleanPoint.of(log);
        long start = partition.view().start();
        long dirtyFrom = Math.max(start, clean.offset());
        long end = Math.min(log.horizon(), Math.max(start, log.savedEnd()));
        long engineMillis = engineMillis(nowMillis);
        long dueMillis = clean.expiryMillis(partition.options().tombstoneMillis());
        if (dirtyFrom < end) {
            boolean pays =
                    log.savedBytes(dirtyFrom, end) >= partition.options().minDirtyRatio() * log.savedBytes(start, end);
            dueMillis = Math.min(dueMillis, pays ? engineMillis : partition.overdueMillis(dirtyFrom));
        }
        if (dueMillis <= engineMillis) {
            keys = keys == null ? new KeyMap(budgets.unsavedBytes()) : keys;
            passes.add(new CompactionPass(partition, keys, clean, end, engineMillis));
        } else if (end < log.horizon() || dueMillis != NEVER) {
            // All that wait are examined together, so not too often.
            long waitMillis = end < log.horizon() ? 0 : dueMillis - engineMillis;
            notYetDue.add(partition);
            wakeMillis = Math.min(wakeMillis, nowMillis + Math.max(waitMillis, budgets.checkpointMillis() / 5));
        }
    }

    private boolean finishPasses(long nowMillis) {
        int from = finished;
        for (; finished < passes.size() && finished - from < budgets.objectsPerSlice(); finished++) {
            CompactionPass pass = passes.get(finished);
            if (!pass.partition().isWanted()) {
                siftings.get(finished).cancel();
            } else if (siftings.get(finished).isOver()) {
                pass.finish(engineMillis(nowMillis));
                toExamine.add(pass.partition());
            } else {
                break;
            }
        }
        checkpointer.hurry(nowMillis);
        if (finished < passes.size()) {
            return finished > from;
        }
        passes.clear();
        siftings.clear();
        finished = 0;
        findCandidates(nowMillis);
        return true;
    }

    /** The engine's own time stands still while the broker is idle. */
    private long engineMillis(long nowMillis) {
        return seenEngineMillis + nowMillis - seenAtMillis;
    }
}
