package io.millrace.sim;

import io.millrace.journal.JournalTap;
import io.millrace.store.Store;

/** What goes wrong with a machine. */
final class Faults {
    private final Dice dice;
    private final Machine machine;
    private final Choices<Runnable> choices;

    Faults(Dice dice, Machine machine, FakeTime time) {
        this.dice = dice;
        this.machine = machine;
        this.choices = new Choices<Runnable>(dice)
                .always(2, () -> machine.crashAtChange(dice.between(1, 10)))
                .always(3, () -> machine.crashAtBackgroundChange(dice.between(1, 10)))
                .often(1, machine::cutPower)
                .often(1, machine::kill)
                .often(1, machine::beginStop)
                .often(2, this::damage)
                .often(1, () -> machine.disk().failSync(dice.between(1, 5)))
                .often(1, () -> machine.leaveFree(dice.pick(0, 10_000, 100_000, 600_000)))
                .often(1, machine.disk()::makeRoom)
                .often(2, () -> time.stepWallClock(dice.pick(-3_600_000, -500, 500, 3_600_000)));
    }

    /** For a machine whose node runs. */
    void strike() {
        choices.draw().run();
    }

    /** A crash in or just after recovery meets the state that the last one left. */
    void beforeStart() {
        if (dice.oneIn(3)) {
            machine.crashAtChange(dice.between(1, 15));
        }
    }

    void end() {
        machine.crashAtChange(0);
        machine.disk().failSync(0);
        machine.disk().makeRoom();
    }

    /** Changes one byte while the machine is off. It stays so until the node names it. */
    private void damage() {
        machine.cutPower();
        FakeDisk disk = machine.disk();
        History history = machine.history();
        JournalTap.Place last = history.lastPlace();
        String path = dice.oneIn(3) ? last.path() : dice.among(disk.paths());
        int size = (int) disk.open(path).size();
        if (size == 0 || disk.damagedPath().isPresent()) {
            return;
        }
        boolean nearTheEnd = path.equals(last.path()) && dice.flip();
        int position = nearTheEnd ? (int) last.to() - dice.between(1, 1_000) : dice.below(size);
        disk.damage(path, position, dice.between(1, 255));
        long saved = new Store(disk, machine.table(), machine.budgets().store()).checkpointIndex();
        if (last.covers(path, position) && history.lastIndex() > saved) {
            history.forgetLastBatch();
        }
    }
}
