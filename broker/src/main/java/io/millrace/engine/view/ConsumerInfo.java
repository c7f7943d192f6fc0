package io.millrace.engine.view;

/**
 * A consumer at one moment.
 *
 * @param timeoutMillis 0 for none
 */
public record ConsumerInfo(
        ClientView client,
        int session,
        String queue,
        String tag,
        boolean acknowledges,
        boolean exclusive,
        int priority,
        int prefetch,
        int unacknowledged,
        long timeoutMillis,
        Activity activity) {
    public enum Activity {
        UP,
        /** Its queue serves one consumer at a time, and this is the one. */
        SINGLE_ACTIVE,
        WAITING
    }
}
