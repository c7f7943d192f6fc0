package io.millrace.sim;

/** What goes wrong with a machine. */
final class Faults {
    private final Dice dice;
    private final Machine machine;
    private final Choices<Runnable> choices;

    Faults(Dice dice, Machine machine) {
        this.dice = dice;
        this.machine = machine;
        this.choices = new Choices<Runnable>(dice)
                .always(2, () -> machine.crashAtChange(dice.between(1, 10)))
                .always(3, () -> machine.crashAtBackgroundChange(dice.between(1, 10)))
                .often(1, machine::cutPower)
                .often(1, machine::kill)
                .often(1, machine::beginStop)
                .often(2, machine::damage)
                .often(1, () -> machine.disk().failSync(dice.between(1, 5)))
                .often(1, () -> machine.leaveFree(dice.pick(0, 10_000, 100_000, 600_000)))
                .often(1, machine.disk()::makeRoom)
                .often(2, () -> machine.hardware().time().stepWallClock(dice.pick(-3_600_000, -500, 500, 3_600_000)));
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
}
