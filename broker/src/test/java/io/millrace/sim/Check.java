package io.millrace.sim;

/** Watches everything that durably happened, in order, and fails when a promise is broken. */
interface Check {
    void observe(Step step);

    /** The faults are over, and every queue has been drained. */
    default void finish() {}
}
