package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.Engine;
import io.millrace.store.Checkpoint;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Another engine for the same journal, with its own cache, checkpoints and restarts. Unlike a lone node, but like a
 * replica, it restarts while clients stay connected, so every saved field counts.
 */
final class Twin {
    private final Dice dice;
    private final History history;
    private final FakeDisk disk;
    private final FakeTableFile table = new FakeTableFile();
    private final List<Heard> effects = new ArrayList<>();
    private final int checkpointRarity;
    private final int restartRarity;
    private final int slice;
    private Store store;
    private Engine engine;
    private Checkpoint running;
    private boolean captured;
    private boolean written;
    private int restartsLeft = 12;

    Twin(Dice dice, History history) {
        this.dice = dice;
        this.history = history;
        this.disk = new FakeDisk(dice.fork());
        this.checkpointRarity = dice.pick(1, 3, 10);
        this.restartRarity = dice.pick(2, 4, 10);
        this.slice = dice.pick(3, 20, Integer.MAX_VALUE);
    }

    void replay() {
        restart();
        while (engine.appliedIndex() < history.lastIndex()) {
            applyNext();
            for (int left = dice.below(5); left > 0; left--) {
                stepCheckpoint();
            }
        }
    }

    private void applyNext() {
        long index = engine.appliedIndex() + 1;
        effects.clear();
        history.applyTo(engine, index);
        List<Heard> expected = history.effects(index);
        for (int i = 0; i < Math.min(effects.size(), expected.size()); i++) {
            Heard own = effects.get(i);
            Heard other = expected.get(i);
            check(own.client() == other.client() && own.saysTheSameAs(other), "engines disagree", index, own, other);
        }
        check(effects.size() == expected.size(), "engines disagree", index, effects, expected);
        List<Outline> outlines = History.outline(engine);
        check(outlines.equals(history.outlines(index)), "engines disagree", index, outlines, history.outlines(index));
    }

    private void stepCheckpoint() {
        if (running == null) {
            if (dice.oneIn(checkpointRarity)) {
                running = store.beginCheckpoint(engine.appliedIndex(), dice.pick(0, 1_000, 1 << 20));
                captured = false;
                written = false;
            }
        } else if (!captured) {
            captured = running.capture(slice);
        } else if (!written) {
            running.write();
            written = true;
        } else if (restartsLeft > 0 && dice.oneIn(restartRarity)) {
            restart();
        } else if (running.install(slice)) {
            running = null;
            store.takeFilesToDelete().forEach(disk::delete);
        }
    }

    private void restart() {
        restartsLeft--;
        disk.cutPower();
        running = null;
        store = new Store(disk, table, TinyBudgets.store(dice));
        engine = new Engine(store, (client, effect) -> effects.add(Heard.of(client, effect)), Set.of());
        store.deleteStrayFiles();
    }
}
