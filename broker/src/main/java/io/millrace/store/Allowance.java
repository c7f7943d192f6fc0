package io.millrace.store;

/** The bytes that one checkpoint may still spend on a kind of work. The last piece may overdraw it. */
final class Allowance {
    private long bytes;

    Allowance(long bytes) {
        this.bytes = bytes;
    }

    boolean isSpent() {
        return bytes <= 0;
    }

    void spend(long amount) {
        bytes -= amount;
    }
}
