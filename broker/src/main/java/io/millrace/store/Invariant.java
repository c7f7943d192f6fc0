package io.millrace.store;

/** Guards against our own bugs. A client's mistake is a refusal, never one of these. */
public final class Invariant {
    private Invariant() {}

    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("broken invariant: " + otherwise);
        }
    }
}
