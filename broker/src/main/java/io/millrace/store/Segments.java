package io.millrace.store;

import io.millrace.store.disk.Disk;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** The segments of a store through their life: in use, merged away or dead, and at last deleted. */
final class Segments {
    /** This many segments of under a quarter of the typical size are merged into one. */
    private static final int SMALL_SEGMENTS_TO_MERGE = 8;

    private final Disk disk;
    private final long typicalBytes;
    private final Set<Segment> current = new LinkedHashSet<>();
    private final List<Segment> retired = new ArrayList<>();

    /** For each open export, the id below which segments may be its own. Any thread removes one. */
    private final Collection<Long> pinnedBelow = new ConcurrentLinkedQueue<>();

    private boolean mergeIsWaiting;
    private boolean roomIsShort;

    Segments(Disk disk, long typicalBytes) {
        this.disk = disk;
        this.typicalBytes = typicalBytes;
    }

    void add(Segment segment) {
        current.add(segment);
    }

    long liveRuns() {
        return current.stream().mapToLong(Segment::liveRuns).sum();
    }

    /** Marks the segments that the next checkpoint rewrites, up to a number of bytes still wanted in them. Returns the room left. */
    long chooseMerges(long budgetBytes, long roomBytes) {
        List<Segment> worthwhile = new ArrayList<>();
        List<Segment> small = new ArrayList<>();
        int spared = 0;
        boolean someAreBeingReplaced = false;
        for (Segment segment : current) {
            if (segment.isBeingReplaced() && segment.isUsed()) {
                // Gathering or compaction is likely to take the rest of it too.
                someAreBeingReplaced = true;
                continue;
            }
            // The few that consumers are working through will soon be dead without our help.
            if (segment.hasShrunk() && isSparse(segment) && spared++ < 4) {
                continue;
            }
            if (isSparse(segment)) {
                worthwhile.add(segment);
            } else if (segment.fileBytes() < typicalBytes / 4) {
                small.add(segment);
            }
        }
        worthwhile.sort(Comparator.comparingLong(Segment::liveBytes));
        if (small.size() >= SMALL_SEGMENTS_TO_MERGE) {
            worthwhile.addAll(small);
        }
        long left = budgetBytes;
        long room = roomBytes;
        for (Segment segment : worthwhile) {
            // One may exceed the usual budget, or a large segment would never be merged; but none the room on the disk.
            if (left > 0 && segment.liveBytes() <= room) {
                segment.startMerging();
                left -= segment.liveBytes();
                room -= segment.liveBytes();
            }
        }
        roomIsShort = spared == 0
                && !someAreBeingReplaced
                && !worthwhile.isEmpty()
                && worthwhile.stream().noneMatch(Segment::isMerging);
        return room;
    }

    /** Takes out the segments that the checkpoint being captured no longer names. */
    List<Segment> removeUnneeded() {
        List<Segment> unneeded = current.stream()
                .filter(segment -> segment.isMerging() || !segment.isUsed())
                .toList();
        unneeded.forEach(current::remove);
        return unneeded;
    }

    /** Takes segments that no durable checkpoint names any more. */
    void retire(List<Segment> segments) {
        retired.addAll(segments);
        mergeIsWaiting = current.stream().anyMatch(segment -> (isSparse(segment) && !roomIsShort) || !segment.isUsed());
    }

    boolean isMergeWaiting() {
        return mergeIsWaiting;
    }

    boolean hasRetired() {
        return !retired.isEmpty();
    }

    /** Keeps the files of all segments with lower ids, until any thread runs the result, once. */
    Runnable pinBelow(long id) {
        pinnedBelow.add(id);
        return () -> pinnedBelow.remove(id);
    }

    /** Takes out the retired segments that nothing points into, once the given checkpoint is done. */
    List<Segment> removeDeletable(long checkpoint) {
        long firstUnpinned = pinnedBelow.stream().reduce(0L, Math::max);
        List<Segment> deletable = retired.stream()
                .filter(segment -> segment.id() >= firstUnpinned && !segment.isNeededAfter(checkpoint))
                .toList();
        retired.removeAll(new HashSet<>(deletable));
        deletable.forEach(Segment::giveUp);
        return deletable;
    }

    /** Deletes what an interrupted checkpoint, import or deletion left behind. */
    void deleteStrays() {
        Set<String> known = current.stream().map(Segment::path).collect(Collectors.toSet());
        disk.list(Segment.FOLDER).stream()
                .map(name -> Segment.FOLDER + "/" + name)
                .filter(path -> (path.endsWith(".segment") || path.equals(Download.PATH)) && !known.contains(path))
                .forEach(disk::delete);
    }

    private boolean isSparse(Segment segment) {
        return segment.fileBytes() - segment.liveBytes() > Math.max(segment.liveBytes(), typicalBytes / 64);
    }
}
