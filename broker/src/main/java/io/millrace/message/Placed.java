package io.millrace.message;

/**
 * A message at its place in a log.
 *
 * @param span how many offsets it takes, as a batch of records takes one for each
 * @param timeMillis when it was appended
 */
public record Placed(long offset, long span, long timeMillis, Message message) {
    /** The message of a place whose records compaction has removed. */
    public static final Message GAP =
            new Message(Envelope.bare(Format.GAP, new byte[0]), new Body.InMemory(new byte[0]));

    public boolean isGap() {
        return message.envelope().format() == Format.GAP;
    }

    public long end() {
        return offset + span;
    }
}
