package io.millrace.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The old entries that one checkpoint writes again: to free segments, to gather short runs, and to compact logs. */
final class Rewrites {
    private record Gathering(Extent.Merged extent, long bytes) {
        double bytesForEachRun() {
            return (double) bytes / extent.runs().size();
        }
    }

    private final long budgetBytes;
    private final long segmentBytes;
    private final boolean gathers;
    private final Allowance forSifting;
    private final List<Extent> merged = new ArrayList<>();
    private final List<Extent> compacted = new ArrayList<>();
    private final List<Gathering> offered = new ArrayList<>();

    /**
     * @param budgetBytes for gathering, and as much again for compaction
     * @param gathers whether the store has so many runs that it pays to make them fewer
     */
    Rewrites(long budgetBytes, long segmentBytes, boolean gathers) {
        this.budgetBytes = budgetBytes;
        this.segmentBytes = segmentBytes;
        this.gathers = gathers;
        this.forSifting = new Allowance(budgetBytes);
    }

    /** Takes note of what there is to do for a log that is being captured. */
    void plan(Log log, Runs runs, OffsetSet wanted, @Nullable Sifting sifting) {
        List<List<Run>> toMerge = runs.toMerge();
        List<Run> toSift = sifting == null ? List.of() : runs.toSift(sifting.next(), sifting.end(), budgetBytes);
        List<Run> toGather = gathers ? runs.toGather(sifting == null ? 0 : sifting.end(), segmentBytes) : List.of();
        if (toMerge.isEmpty() && toSift.isEmpty() && toGather.isEmpty()) {
            return;
        }
        OffsetSet snapshot = wanted.copy();
        for (List<Run> group : toMerge) {
            Extent extent = new Extent.Merged(log, group, snapshot);
            (extent.isCompacted() ? compacted : merged).add(extent);
        }
        if (sifting != null && !toSift.isEmpty()) {
            compacted.add(new Extent.Sifted(sifting, toSift, snapshot, sifting.next(), forSifting));
        }
        if (!toGather.isEmpty()) {
            offered.add(new Gathering(
                    new Extent.Merged(log, toGather, snapshot),
                    toGather.stream().mapToLong(Run::liveWeight).sum()));
        }
    }

    /** The extents of each segment to write. Entries that are likely to go at different times do not share one. */
    List<List<Extent>> bySegment() {
        List<List<Extent>> segments = new ArrayList<>(List.of(merged, compacted));
        offered.sort(Comparator.comparingDouble(Gathering::bytesForEachRun));
        long left = budgetBytes;
        long roomInSegment = 0;
        for (Gathering gathering : offered) {
            if (gathering.bytes() <= left) {
                if (roomInSegment <= 0) {
                    segments.add(new ArrayList<>());
                    roomInSegment = Store.SEGMENTS_PER_MERGE * segmentBytes;
                }
                segments.get(segments.size() - 1).add(gathering.extent());
                left -= gathering.bytes();
                roomInSegment -= gathering.bytes();
            }
        }
        return segments;
    }

    /** A part of a pass that there is no time for is left to the next checkpoint. */
    boolean isPutOff(Extent extent) {
        return extent instanceof Extent.Sifted && forSifting.isSpent();
    }
}
