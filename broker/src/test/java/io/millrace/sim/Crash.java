package io.millrace.sim;

/** The process ends here. It is an error, so that the node's own handlers get no chance to tidy up. */
final class Crash extends Error {
    Crash() {
        super("the simulator ended the process", null, false, false);
    }
}
