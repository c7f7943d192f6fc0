package io.millrace.engine.queue;

import io.millrace.store.OffsetSet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue's ledgers: one for each priority that has been used, the highest first. */
final class Levels {
    private static final Ledger[] NONE = {};

    private Ledger[] ledgers = NONE;

    /** The array is never changed, so a caller may go through it while levels are added. */
    Ledger[] all() {
        return ledgers;
    }

    @Nullable
    Ledger find(int level) {
        for (Ledger ledger : ledgers) {
            if (ledger.level() == level) {
                return ledger;
            }
        }
        return null;
    }

    Ledger add(Ledger ledger) {
        ledgers = Stream.concat(Arrays.stream(ledgers), Stream.of(ledger))
                .sorted(Comparator.comparingInt(Ledger::level).reversed())
                .toArray(Ledger[]::new);
        return ledger;
    }

    /** Whether a message could go now. */
    boolean anyWaits() {
        return next(0) != null;
    }

    /** The highest or the lowest level that has any length. */
    @Nullable
    Ledger occupied(boolean lowest) {
        for (int i = 0; i < ledgers.length; i++) {
            Ledger ledger = ledgers[lowest ? ledgers.length - 1 - i : i];
            if (ledger.length() > 0) {
                return ledger;
            }
        }
        return null;
    }

    /** The highest level at which a message waits, unless it has had its share and one waits below. */
    @Nullable
    Ledger next(int share) {
        Ledger chosen = null;
        for (Ledger ledger : ledgers) {
            if (ledger.size() > 0) {
                chosen = ledger;
                if (share == 0 || ledger.streak() < share) {
                    break;
                }
            }
        }
        return chosen;
    }

    /** The same among the messages that a selection matches. It looks no lower than the batch has time for. */
    @Nullable
    Ledger next(int share, Selection selection) {
        Ledger chosen = null;
        for (Ledger ledger : ledgers) {
            if (selection.seek(ledger)) {
                chosen = ledger;
                if (share == 0 || ledger.streak() < share) {
                    break;
                }
            } else if (selection.firstOpen(ledger) != OffsetSet.NONE) {
                break;
            }
        }
        return chosen;
    }

    void countDelivery(Ledger served, int share) {
        if (share > 0) {
            for (Ledger ledger : ledgers) {
                if (ledger.level() > served.level()) {
                    ledger.setStreak(0);
                }
            }
            served.setStreak(served.level() == 0 ? 0 : Math.min(served.streak() + 1, share));
        }
    }

    long sum(ToLongFunction<Ledger> figure) {
        long sum = 0;
        for (Ledger ledger : ledgers) {
            sum += figure.applyAsLong(ledger);
        }
        return sum;
    }
}
