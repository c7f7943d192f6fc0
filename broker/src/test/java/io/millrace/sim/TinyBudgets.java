package io.millrace.sim;

import io.millrace.journal.Journal;
import io.millrace.node.Budgets;
import io.millrace.store.Store;
import io.millrace.store.activity.ActivityLimits;

/** Budgets at which a few hundred messages see many checkpoints, merges, recycled files and shut windows. */
final class TinyBudgets {
    static final ActivityLimits ACTIVITY = new ActivityLimits(64 << 10, 400L * 24 * 3_600_000);

    private TinyBudgets() {}

    static Budgets draw(Dice dice) {
        return new Budgets(
                dice.pick(2_000, 10_000, 100_000),
                dice.pick(2_000, 20_000, 200_000),
                dice.pick(50, 500, 5_000),
                dice.pick(1, 5, 20, 1_000),
                dice.pick(2_000, 20_000, 1 << 20),
                dice.pick(50_000, 1 << 20),
                dice.pick(8_000, 100_000, 8 << 20),
                dice.pick(50_000, 500_000),
                store(dice),
                new Journal.Sizes(
                        dice.pick(5 << 10, 8 << 10, 8 << 10, 32 << 10),
                        dice.between(0, 3),
                        dice.pick(0, 50_000, 1 << 20)));
    }

    static Store.Sizes store(Dice dice) {
        return new Store.Sizes(dice.pick(0, 30_000, 30_000, 1 << 20), dice.pick(500, 8_000, 100_000));
    }
}
