package io.millrace.sim;

import io.millrace.journal.JournalMap;
import io.millrace.journal.JournalTap;
import io.millrace.store.disk.FileHeader;
import java.util.List;

/** Damages or empties one member's folder, and no other's until that one is whole again. */
final class Sabotage {
    private final Dice dice;
    private final Agreement agreement;
    private final Sightings sightings;
    private Member hurt;
    private boolean over;

    Sabotage(Dice dice, Agreement agreement, Sightings sightings) {
        this.dice = dice;
        this.agreement = agreement;
        this.sightings = sightings;
    }

    boolean hasHurt(Member member) {
        return member.equals(hurt);
    }

    /** Whether the cluster could lose one member's data now. */
    boolean isAllWhole() {
        return hurt == null && !over && agreement.isStable();
    }

    /** Two voters have none to spare. */
    void end() {
        over = true;
    }

    /** For a member whose node runs. */
    void strike(Member member) {
        if (!isAllWhole() || member.seat() == null) {
            return;
        }

        FakeTableFolder tables = member.hardware().tables();
        if (dice.oneIn(3)) {
            hurt = member;
            member.cutPower();
            dice.<Runnable>pick(tables::damage, tables::lose, () -> {
                        tables.empty();
                        member.disk().empty();
                    })
                    .run();
        } else if (dice.flip()) {
            member.cutPower();
            changeAByte(member, Long.MAX_VALUE);
        } else {
            // What is not committed may yet be cut off, and then vouches for nothing.
            changeAByte(member, member.seat().log().committedIndex());
        }
    }

    /** Damage that no one has met yet still counts. */
    void review() {
        if (hurt != null
                && hurt.isReady()
                && hurt.seat() != null
                && agreement.isStable()
                && agreement.membership().includes(hurt.seat().self())
                && !hurt.disk().holdsDamage()) {
            hurt = null;
            sightings.note(Sightings.Event.REPAIR);
        }
    }

    private void changeAByte(Member member, long lastLastingIndex) {
        FakeDisk disk = member.disk();
        String folder = dice.pick("journal/", "journal/", "segments/", "segments/", "raft/");
        List<String> paths = disk.paths().stream()
                .filter(path -> path.startsWith(folder)
                        && disk.isSynced(path)
                        && disk.open(path).size() > 0)
                .toList();
        if (paths.isEmpty()) {
            return;
        }

        String path = dice.among(paths);
        long position = dice.below((int) disk.open(path).size());
        if (folder.equals("journal/")) {
            List<JournalTap.Place> vouched = JournalMap.vouchedFor(disk, lastLastingIndex);
            if (vouched.isEmpty()) {
                return;
            }
            JournalTap.Place entry =
                    vouched.get(Math.max(dice.below(vouched.size()), vouched.size() - dice.pick(1, 5, 1_000)));
            path = entry.path();
            position = dice.oneIn(10)
                    ? dice.below(FileHeader.BYTES)
                    : dice.between((int) entry.from(), (int) entry.to() - 1);
        }
        if (disk.isSynced(path)) {
            disk.damage(path, (int) position, dice.between(1, 255));
            hurt = member;
        }
    }
}
