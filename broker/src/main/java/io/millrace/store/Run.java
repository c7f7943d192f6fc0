package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** The entries of one log in one segment, and how many of them were still wanted at the last count. */
final class Run {
    private final Segment segment;
    private final long logId;
    private final long first;
    private final long last;
    private final long count;
    private final long weight;
    private final Span index;
    private long liveWeight;

    Run(Segment segment, long logId, long first, long last, long count, long weight, Span index) {
        this.segment = segment;
        this.logId = logId;
        this.first = first;
        this.last = last;
        this.count = count;
        this.weight = weight;
        this.index = index;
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

    long weight() {
        return weight;
    }

    Span index() {
        return index;
    }

    /** Starts to serve a log, which keeps the segment alive. */
    void join(Log log) {
        segment.addUser(this, log);
        setLiveWeight(weight);
    }

    /** Returns whether any of it is wanted. If not, it lets go of the segment. */
    boolean recount(OffsetSet wanted) {
        long live = wanted.count(first, last + 1);
        setLiveWeight((long) ((double) weight * live / count));
        if (live == 0) {
            segment.removeUser(this);
        }
        return live > 0;
    }

    void write(Encoder out) {
        index.write(out.number(logId).number(first).number(last).number(count).number(weight));
    }

    static Run read(Segment segment, Decoder in) {
        return new Run(segment, in.number(), in.number(), in.number(), in.number(), in.number(), Span.read(in));
    }

    private void setLiveWeight(long live) {
        segment.addLiveWeight(live - liveWeight);
        liveWeight = live;
    }
}
