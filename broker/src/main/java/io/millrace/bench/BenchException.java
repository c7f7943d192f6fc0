package io.millrace.bench;

/** Ends a run. The message is written for the user, and holds no password. */
final class BenchException extends RuntimeException {
    BenchException(String message) {
        super(message);
    }

    BenchException(String message, Throwable cause) {
        super(message, cause);
    }
}
