package io.millrace.bench;

/**
 * What has become of a run's messages, warm-up included.
 *
 * @param lost confirmed but not received; until the run ends, these may only be on their way
 */
record Counts(long confirmed, long received, long nacked, long lost, long duplicated) {
    static final Counts NONE = new Counts(0, 0, 0, 0, 0);

    Counts plus(Counts other) {
        return new Counts(
                confirmed + other.confirmed,
                received + other.received,
                nacked + other.nacked,
                lost + other.lost,
                duplicated + other.duplicated);
    }

    boolean flawless() {
        return nacked == 0 && lost == 0 && duplicated == 0;
    }

    String flaws() {
        return nacked + " nacked, " + lost + " lost, " + duplicated + " duplicated";
    }
}
