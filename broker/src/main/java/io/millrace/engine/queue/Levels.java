package io.millrace.engine.queue;

import java.util.Arrays;
import java.util.Comparator;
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

    /** The highest or the lowest level at which a message waits. */
    @Nullable
    Ledger occupied(boolean lowest) {
        for (int i = 0; i < ledgers.length; i++) {
            Ledger ledger = ledgers[lowest ? ledgers.length - 1 - i : i];
            if (ledger.size() > 0) {
                return ledger;
            }
        }
        return null;
    }

    long size() {
        long size = 0;
        for (Ledger ledger : ledgers) {
            size += ledger.size();
        }
        return size;
    }

    long bytes() {
        long bytes = 0;
        for (Ledger ledger : ledgers) {
            bytes += ledger.bytes();
        }
        return bytes;
    }
}
