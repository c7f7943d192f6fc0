package io.millrace.message;

/**
 * A message at its place in a log.
 *
 * @param span how many offsets it takes, as a batch of records takes one for each
 * @param timeMillis when it was appended
 */
public record Placed(long offset, long span, long timeMillis, Message message) {
    public long end() {
        return offset + span;
    }
}
