package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Configure;
import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.LocalJournal;
import io.millrace.node.Budgets;
import io.millrace.node.Node;
import io.millrace.node.NodeSettings;
import io.millrace.node.Platform;
import io.millrace.store.disk.DamageException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A computer that runs one real node as {@code NodeRunner} would, with the seed for a scheduler. */
final class Machine {
    private static final long FOR_EVER = Long.MAX_VALUE;

    /** A node that means to sleep for this long has sealed its journal. */
    private static final long LONG_SLEEP_MILLIS = 1_000;

    private final Dice dice;
    private final FakeTime time;
    private final Configure configuration;
    private final FakeDisk disk;
    private final FakeTableFolder tables = new FakeTableFolder(this::beforeDiskChange);
    private final History history;
    private SteppedExecutor background;
    private SteppedExecutor bodyReads;
    private Budgets budgets;
    private Node node;
    private long wakeAtMillis;
    private boolean inBackground;
    private boolean stopping;
    private boolean diskWasTight;
    private int changesUntilCrash;
    private boolean countsOnlyBackground;
    private long diskChanges;

    Machine(Dice dice, FakeTime time, Configure configuration, Supplier<List<Check>> checks) {
        this.dice = dice;
        this.time = time;
        this.configuration = configuration;
        this.disk = new FakeDisk(dice.fork());
        this.history = new History(disk, checks);
        disk.beforeEachChange(this::beforeDiskChange);
    }

    FakeDisk disk() {
        return disk;
    }

    FakeTableFile table() {
        return tables.open();
    }

    History history() {
        return history;
    }

    Budgets budgets() {
        return budgets;
    }

    /** Null while no process runs. */
    Node node() {
        return node;
    }

    long diskChanges() {
        return diskChanges;
    }

    /** Tries to start a process, with other budgets than the last had. */
    void start() {
        background = new SteppedExecutor();
        bodyReads = new SteppedExecutor();
        budgets = TinyBudgets.draw(dice);
        wakeAtMillis = 0;
        stopping = false;
        Journal.Opener journal = (checkpointIndex, sizes, listener) ->
                new LocalJournal(new JournalFolder(disk, sizes, background, dice.generator()), 1, checkpointIndex);
        Platform platform = new Platform(disk, tables, journal, time, background, bodyReads, dice.generator());
        run(() -> {
            node = new Node(platform, new NodeSettings(1, configuration, Set.of(), budgets), () -> wakeAtMillis = 0);
        });
        while (node != null && node.whyNotReady() != null) {
            check(stepNode() || stepBackground(), "the node never becomes ready");
        }
    }

    /** Gives the node's thread a turn unless it sleeps, and returns whether it got one. */
    boolean stepNode() {
        if (node == null || time.elapsedMillis() < wakeAtMillis) {
            return false;
        }
        run(this::turn);
        if (node != null && node.isStopped()) {
            run(this::close);
        }
        return true;
    }

    /** Wakes the node early and without cause, which must find nothing to do. */
    void probeSleep() {
        // A checkpoint that waits for room only looks again from time to time. The millisecond is for rounding.
        if (node != null && !diskWasTight && time.elapsedMillis() + 1 < wakeAtMillis) {
            run(() -> check(!node.step(), "the node slept although it had work"));
        }
    }

    boolean stepBackground() {
        if (node == null || background.isIdle()) {
            return false;
        }
        inBackground = true;
        run(() -> background.runAny(dice));
        inBackground = false;
        return true;
    }

    boolean stepBodyReads() {
        if (node == null || bodyReads.isIdle()) {
            return false;
        }
        run(bodyReads::runOldest);
        return true;
    }

    /** How long the node means to go on sleeping; {@link Long#MAX_VALUE} for ever. */
    long sleepMillis() {
        return wakeAtMillis == FOR_EVER ? FOR_EVER : Math.max(0, wakeAtMillis - time.elapsedMillis());
    }

    void beginStop() {
        stopping = true;
        node.beginStop();
    }

    boolean isStopping() {
        return stopping;
    }

    /** Ends the process, and leaves what it wrote in the system's cache. */
    void kill() {
        node = null;
    }

    void cutPower() {
        kill();
        disk.cutPower();
        history.catchUp();
    }

    /** Kills the process or cuts the power just before a change to the disk: with 1 the next, and with 0 none. */
    void crashAtChange(int number) {
        changesUntilCrash = number;
        countsOnlyBackground = false;
    }

    /** The same, but aimed at checkpoints, whose changes are few beside the journal's. */
    void crashAtBackgroundChange(int number) {
        changesUntilCrash = number;
        countsOnlyBackground = true;
    }

    void leaveFree(long bytes) {
        diskWasTight = true;
        disk.leaveFree(bytes);
    }

    private void turn() {
        wakeAtMillis = -1;
        if (node.step() || wakeAtMillis == 0) {
            return;
        }
        long idleMillis = node.idleMillis();
        wakeAtMillis = idleMillis == FOR_EVER ? FOR_EVER : time.elapsedMillis() + idleMillis;
        if (idleMillis > LONG_SLEEP_MILLIS && background.isIdle() && !inBackground && !stopping) {
            history.catchUp();
            check(history.batch(history.lastIndex()).submissions().isEmpty(), "the last commands stay unsealed");
        }
    }

    private void close() {
        while (!background.isIdle()) {
            background.runAny(dice);
        }
        node.close();
        node = null;
    }

    private void beforeDiskChange() {
        diskChanges++;
        if (changesUntilCrash > 0 && (inBackground || !countsOnlyBackground) && --changesUntilCrash == 0) {
            throw new Crash();
        }
        if (inBackground && wakeAtMillis >= 0 && dice.oneIn(3)) {
            interleave();
        }
    }

    /** The node's thread goes on while a background task is halfway. */
    private void interleave() {
        if (node == null || time.elapsedMillis() < wakeAtMillis) {
            return;
        }
        try {
            turn();
            history.catchUp();
        } catch (RuntimeException e) {
            // The background task must not mistake this for a failure of its own.
            requireCause(e);
            throw new Crash();
        } finally {
            wakeAtMillis = Math.max(0, wakeAtMillis);
        }
    }

    private void run(Runnable work) {
        try {
            work.run();
        } catch (Crash e) {
            kill();
            if (!dice.oneIn(3)) {
                disk.cutPower();
            }
        } catch (RuntimeException e) {
            requireCause(e);
            kill();
        }
        wakeAtMillis = Math.max(0, wakeAtMillis);
        history.catchUp();
    }

    /** A node may stop only for a fault of its disk, and must name it. The operator then mends it. */
    private void requireCause(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FakeDisk.Fault) {
                disk.makeRoom();
                return;
            }
            if (cause instanceof DamageException && disk.damagedPath().isPresent()) {
                String path = disk.damagedPath().orElseThrow();
                // A batch that is missing could have been in any file of the journal.
                String place = path.startsWith("journal/") ? "journal" : path;
                check(failure.getMessage().contains(place), "damage was not named", path, failure);
                disk.repair(path);
                return;
            }
        }
        throw new AssertionError("the node stopped without cause", failure);
    }
}
