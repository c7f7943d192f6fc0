package io.millrace.journal.peer;

/** The two ends of a connection must not work together. The message is the same on both. */
final class RefusedException extends RuntimeException {
    RefusedException(String why) {
        super(why);
    }
}
