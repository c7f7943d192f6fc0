package io.millrace.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs that serve one log, in the order of their offsets, which do not overlap. */
final class Runs {
    /** Gathering takes at least this many runs, each of at most this fraction of a segment. */
    private static final int MIN_GATHERED = 8;

    /** It makes each of them at least this many times longer, so that a byte is rewritten only a few times. */
    private static final int MIN_GROWTH = 6;

    private final List<Run> runs = new ArrayList<>(0);

    /** The run that has this offset, if any has. */
    @Nullable
    Run at(long offset) {
        int position = positionOf(offset);
        return position < runs.size() && runs.get(position).first() <= offset ? runs.get(position) : null;
    }

    /** A view of those that end at or after an offset. */
    List<Run> from(long offset) {
        return runs.subList(positionOf(offset), runs.size());
    }

    /** One past the last offset in any of them. */
    long end() {
        return runs.isEmpty() ? 0 : runs.get(runs.size() - 1).last() + 1;
    }

    /** An estimate. */
    long bytes(long from, long to) {
        return from(from).stream()
                .takeWhile(run -> run.first() < to)
                .mapToLong(run -> run.weightOf(Math.min(to, run.last() + 1) - Math.max(from, run.first())))
                .sum();
    }

    long count(OffsetSet wanted) {
        return runs.stream()
                .mapToLong(run -> wanted.count(run.first(), run.last() + 1))
                .sum();
    }

    void recount(OffsetSet wanted) {
        runs.removeIf(run -> !run.recount(wanted));
    }

    /**
     * Adds a run that is newer than the others, and so takes their place where it overlaps them. Start-up does the same in
     * the order of the segments' ids, so the table need not say which runs of a segment were replaced.
     *
     * @return those that have lost offsets
     */
    List<Run> place(Run newer, Log log, OffsetSet wanted) {
        int from = positionOf(newer.first());
        int to = from;
        while (to < runs.size() && runs.get(to).first() <= newer.last()) {
            to++;
        }
        List<Run> replaced = List.copyOf(runs.subList(from, to));
        runs.subList(from, to).clear();
        runs.add(from, newer);
        newer.join(log);
        if (!replaced.isEmpty()) {
            Run last = replaced.get(replaced.size() - 1);
            keepPart(last, newer.last() + 1, last.last(), from + 1, log, wanted);
            keepPart(replaced.get(0), replaced.get(0).first(), newer.first() - 1, from, log, wanted);
            replaced.forEach(Run::leave);
        }
        return replaced;
    }

    /** Those whose segments are to go. Only neighbours may become one run, or it would overlap a run that stays. */
    List<List<Run>> toMerge() {
        List<List<Run>> groups = new ArrayList<>(0);
        for (int from = 0, to = 0; from < runs.size(); from = Math.max(to, from + 1), to = from) {
            while (to < runs.size()
                    && runs.get(to).segment().isMerging()
                    && runs.get(to).isCompacted() == runs.get(from).isCompacted()) {
                to++;
            }
            if (to > from) {
                groups.add(List.copyOf(runs.subList(from, to)));
            }
        }
        return groups;
    }

    /** The first ones of a range, up to about a size, and up to the first that a merge rewrites. */
    List<Run> toSift(long from, long to, long maxBytes) {
        List<Run> chosen = new ArrayList<>();
        long bytes = 0;
        for (Run run : from(from)) {
            if (run.first() >= to || bytes >= maxBytes || run.segment().isMerging()) {
                break;
            }
            chosen.add(run);
            bytes += run.liveWeight();
        }
        return chosen;
    }

    /** Short neighbours that start at or after an offset and are worth making into one run, or none. */
    List<Run> toGather(long offset, long segmentBytes) {
        for (int from = positionOf(offset); from + MIN_GATHERED <= runs.size(); from++) {
            long total = 0;
            long longest = 0;
            int end = from;
            for (int to = from; to < runs.size() && total < segmentBytes; to++) {
                Run run = runs.get(to);
                if (run.first() < offset || !mayGather(run, segmentBytes)) {
                    break;
                }
                total += run.liveWeight();
                longest = Math.max(longest, run.liveWeight());
                end = total >= MIN_GROWTH * longest ? to + 1 : end;
            }
            if (end - from >= MIN_GATHERED) {
                return List.copyOf(runs.subList(from, end));
            }
        }
        return List.of();
    }

    /** Each pass of compaction gathers its own runs. Bodies that logs share would come to be stored many times. */
    private static boolean mayGather(Run run, long segmentBytes) {
        return run.liveWeight() <= segmentBytes / MIN_GATHERED
                && !run.isCompacted()
                && !run.segment().isMerging()
                && !run.segment().sharesBodies();
    }

    private void keepPart(Run run, long first, long last, int position, Log log, OffsetSet wanted) {
        if (first <= last && wanted.count(first, last + 1) > 0) {
            Run part = run.narrowedTo(new Stretch(run.logId(), first, last));
            runs.add(position, part);
            part.join(log);
            part.recount(wanted);
        }
    }

    /** That of the first run that ends at or after an offset. */
    private int positionOf(long offset) {
        int low = 0;
        int high = runs.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (runs.get(middle).last() < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
