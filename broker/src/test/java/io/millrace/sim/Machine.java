package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Configure;
import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.node.Budgets;
import io.millrace.node.Node;
import io.millrace.node.NodeSettings;
import io.millrace.node.Platform;
import io.millrace.store.disk.DamageException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A computer that runs one real node as {@code NodeRunner} would, with the seed for a scheduler. */
abstract class Machine {
    private static final long FOR_EVER = Long.MAX_VALUE;

    private final int id;
    private final Dice dice;
    private final Hardware hardware;
    private final FakeTime time;
    private final FakeDisk disk;
    private final Configure configuration;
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

    Machine(int id, Dice dice, Hardware hardware, Configure configuration) {
        this.id = id;
        this.dice = dice;
        this.hardware = hardware;
        this.time = hardware.time();
        this.disk = hardware.disk();
        this.configuration = configuration;
        hardware.beforeEachChange(this::beforeDiskChange);
    }

    abstract Journal openJournal(JournalFolder folder, long checkpointIndex, Journal.Listener listener);

    /** Harms what the machine has stored, as far as the product promises to cope. */
    abstract void damage();

    /** Returns whether an operator must expect this damage to stop the node, and has mended it. */
    abstract boolean mend(RuntimeException failure);

    /** The disk may have changed, or the node. */
    abstract void afterWork();

    /** The node goes to sleep, and nothing runs beside it. */
    void onIdle(long idleMillis) {}

    /** Takes a step that the node has not asked for, and returns whether it found work that it should have woken for. */
    boolean findsOverlookedWork() {
        return node.step();
    }

    int id() {
        return id;
    }

    Hardware hardware() {
        return hardware;
    }

    FakeDisk disk() {
        return disk;
    }

    FakeTableFile table() {
        return hardware.tables().open();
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
                openJournal(new JournalFolder(disk, sizes, background, dice.generator()), checkpointIndex, listener);
        Platform platform = new Platform(
                disk, hardware.tables(), journal, time, background, bodyReads, bodyReads, dice.generator());
        run(() -> {
            node = new Node(
                    platform,
                    new NodeSettings(id, configuration, Set.of(), budgets, TinyBudgets.ACTIVITY),
                    () -> wakeAtMillis = 0);
            // Only a node that has done so coordinates groups.
            var unused = node.announce(new TreeMap<>(Map.of("sim", "node-" + id + ":1")));
        });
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
            run(() -> check(!findsOverlookedWork(), "the node slept although it had work", id));
        }
    }

    boolean stepBackground() {
        if (node == null || background.isIdle()) {
            return false;
        }
        runInBackground(() -> background.runAny(dice));
        return true;
    }

    /** Works on a thread of the process other than the node's own, which may take turns meanwhile. */
    void runInBackground(Runnable work) {
        inBackground = true;
        run(work);
        inBackground = false;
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
        afterWork();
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
        if (background.isIdle() && !inBackground && !stopping) {
            onIdle(idleMillis);
        }
    }

    private void close() {
        while (!background.isIdle()) {
            background.runAny(dice);
        }
        node.close();
        kill();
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
            afterWork();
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
        afterWork();
    }

    /** A node may stop only for a fault of its disk, and must name it. The operator then mends it. */
    private void requireCause(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FakeDisk.Fault) {
                disk.makeRoom();
                return;
            }
            if (cause instanceof DamageException && mend(failure)) {
                return;
            }
        }
        throw new AssertionError("node " + id + " stopped without cause: " + failure, failure);
    }
}
