package io.millrace.node.browse;

/** The offsets of one lane from one, inclusive, to another, exclusive. */
record Stretch(int lane, long from, long to) {
    boolean isEmpty() {
        return from >= to;
    }

    Stretch startingAt(long offset) {
        return new Stretch(lane, Math.max(from, offset), to);
    }

    Stretch endingAt(long offset) {
        return new Stretch(lane, from, Math.min(to, offset));
    }
}
