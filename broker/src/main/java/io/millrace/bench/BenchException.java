package io.millrace.bench;

import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;

/** Ends a run. The message is written for the user, and holds no password. */
final class BenchException extends RuntimeException {
    BenchException(String message) {
        super(message);
    }

    BenchException(String message, Throwable cause) {
        super(message, cause);
    }

    static BenchException stopped() {
        return new BenchException("stopped before the end of the run");
    }

    /** Says what failed, and why, in the words of the deepest cause. */
    static BenchException of(String failure, Throwable cause) {
        return new BenchException(failure + ": " + reason(cause), cause);
    }

    private static String reason(Throwable problem) {
        if (problem instanceof TimeoutException
                || problem instanceof SocketTimeoutException
                || problem instanceof HttpTimeoutException) {
            return "no answer in time";
        }
        if (problem instanceof UnknownHostException || problem instanceof UnresolvedAddressException) {
            return "unknown host";
        }
        if (problem instanceof EOFException) {
            return "the other side closed the connection";
        }
        if (problem instanceof ClosedChannelException) {
            return "the connection was refused or closed";
        }
        Throwable cause = problem.getCause();
        return cause != null ? reason(cause) : Objects.requireNonNullElse(problem.getMessage(), problem.toString());
    }
}
