package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import org.jspecify.annotations.Nullable;

/** The entries of one log in one segment, and how many of them were still wanted at the last count. */
final class Run {
    private final Segment segment;
    private final long logId;
    private final long first;
    private final long last;
    private final long count;
    private final long weight;
    private final boolean compacted;
    private final long indexPosition;
    private final int indexLength;
    private @Nullable Log log;
    private long liveWeight;

    Run(Segment segment, long logId, long first, long last, long count, long weight, boolean compacted, Span index) {
        this.segment = segment;
        this.logId = logId;
        this.first = first;
        this.last = last;
        this.count = count;
        this.weight = weight;
        this.compacted = compacted;
        this.indexPosition = index.position();
        this.indexLength = index.length();
    }

    Segment segment() {
        return segment;
    }

    long logId() {
        return logId;
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    Stretch stretch() {
        return new Stretch(logId, first, last);
    }

    /** A part of it. Count and weight stay those of the whole, so that a recount finds the rest to be dead. */
    Run narrowedTo(Stretch part) {
        return new Run(segment, logId, part.first(), part.last(), count, weight, compacted, index());
    }

    long weight() {
        return weight;
    }

    /** An estimate for this many of its offsets. */
    long weightOf(long offsets) {
        return (long) Math.ceil((double) weight * offsets / count);
    }

    long liveWeight() {
        return liveWeight;
    }

    /** See {@link Extent#isCompacted}. */
    boolean isCompacted() {
        return compacted;
    }

    Span index() {
        return new Span(indexPosition, indexLength);
    }

    /** Starts to serve a log, which keeps the segment alive. */
    void join(Log owner) {
        log = owner;
        segment.addUser(this);
        setLiveWeight(weight);
    }

    /** Returns whether any of it is wanted. If not, it lets go of the segment. */
    boolean recount(OffsetSet wanted) {
        long live = wanted.count(first, last + 1);
        setLiveWeight(weightOf(live));
        if (live == 0) {
            leave();
        }
        return live > 0;
    }

    void leave() {
        setLiveWeight(0);
        log = null;
        segment.removeUser();
    }

    /** The log that it serves, or null once nothing in it is wanted. */
    @Nullable
    Log log() {
        return log;
    }

    void write(Encoder out) {
        index().write(out.number(logId)
                .number(first)
                .number(last)
                .number(count)
                .number(weight)
                .flag(compacted));
    }

    static Run read(Segment segment, Decoder in) {
        return new Run(
                segment, in.number(), in.number(), in.number(), in.number(), in.number(), in.flag(), Span.read(in));
    }

    private void setLiveWeight(long live) {
        segment.addLiveWeight(live - liveWeight);
        liveWeight = live;
    }
}
