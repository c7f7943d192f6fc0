package io.millrace.engine.group;

/** The memory that one part of a group counts for. It follows from that part's state, so it is not saved. */
final class Charge {
    private final Group group;
    private long bytes;

    Charge(Group group) {
        this.group = group;
    }

    long bytes() {
        return bytes;
    }

    void set(long current) {
        group.addBytes(current - bytes);
        bytes = current;
    }
}
