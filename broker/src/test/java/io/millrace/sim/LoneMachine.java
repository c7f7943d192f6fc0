package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Configure;
import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.JournalTap;
import io.millrace.journal.LocalJournal;
import io.millrace.store.Store;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The machine of a lone node, whose history is whatever has reached its disk. */
final class LoneMachine extends Machine {
    /** A node that means to sleep for this long has sealed its journal. */
    private static final long LONG_SLEEP_MILLIS = 1_000;

    private final Dice dice;
    private final History history;
    private final JournalTap tap;

    LoneMachine(Dice dice, Hardware hardware, Configure configuration, History history) {
        super(1, dice, hardware, configuration);
        this.dice = dice;
        this.history = history;
        this.tap = new JournalTap(hardware.disk());
    }

    @Override
    void start() {
        super.start();
        while (node() != null && node().whyNotReady() != null) {
            check(stepNode() || stepBackground(), "the node never becomes ready");
        }
    }

    @Override
    Journal openJournal(JournalFolder folder, long checkpointIndex, Journal.Listener listener) {
        return new LocalJournal(folder, id(), checkpointIndex);
    }

    /** Changes one byte while the machine is off. It stays so until the node names it. */
    @Override
    void damage() {
        cutPower();
        FakeDisk disk = disk();
        JournalTap.Place last = tap.last();
        String path = dice.oneIn(3) ? last.path() : dice.among(disk.paths());
        int size = (int) disk.open(path).size();
        if (size == 0 || disk.damagedPath().isPresent()) {
            return;
        }
        boolean nearTheEnd = path.equals(last.path()) && dice.flip();
        int position = nearTheEnd ? (int) last.to() - dice.between(1, 1_000) : dice.below(size);
        disk.damage(path, position, dice.between(1, 255));
        long saved = new Store(disk, table(), budgets().store()).checkpointIndex();
        if (last.covers(path, position) && history.lastIndex() > saved) {
            tap.rewind();
            history.forgetLastBatch();
        }
    }

    @Override
    boolean mend(RuntimeException failure) {
        Optional<String> damaged = disk().damagedPath();
        damaged.ifPresent(path -> {
            // A batch that is missing could have been in any file of the journal.
            String place = path.startsWith("journal/") ? "journal" : path;
            check(failure.getMessage().contains(place), "damage was not named", path, failure);
            disk().repair(path);
        });
        return damaged.isPresent();
    }

    @Override
    void afterWork() {
        for (ByteBuffer bytes = tap.next(); bytes != null; bytes = tap.next()) {
            history.add(bytes);
            check(history.batch(history.lastIndex()).timeMillis() == history.timeMillis(), "time went back");
        }
    }

    @Override
    void onIdle(long idleMillis) {
        if (idleMillis > LONG_SLEEP_MILLIS) {
            afterWork();
            history.requireSealed();
        }
    }
}
