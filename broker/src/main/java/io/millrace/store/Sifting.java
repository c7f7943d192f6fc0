package io.millrace.store;

/**
 * One pass of a sieve over a log, which checkpoints carry out a part at a time. It goes from the oldest entry on, so at no
 * moment has a record gone while one that it replaced is still there.
 */
public final class Sifting {
    private final Log log;
    private final Sieve sieve;
    private final long end;
    private long next;
    private boolean cancelled;

    Sifting(Log log, Sieve sieve, long end) {
        this.log = log;
        this.sieve = sieve;
        this.end = end;
    }

    public boolean isOver() {
        return cancelled || next() == OffsetSet.NONE || next() >= end;
    }

    /** A checkpoint that is running may still do its part. */
    public void cancel() {
        cancelled = true;
    }

    Log log() {
        return log;
    }

    Sieve sieve() {
        return sieve;
    }

    long next() {
        return log.firstWantedFrom(next);
    }

    long end() {
        return end;
    }

    void advanceTo(long offset) {
        next = offset;
    }
}
