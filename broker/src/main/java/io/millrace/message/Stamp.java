package io.millrace.message;

/**
 * Names one message in one queue, among all that there ever are, so that a broker to which it is forwarded twice can tell. It is
 * text: its source, a colon, and its place there. The place has the message's time, since a restored backup uses offsets again.
 */
public final class Stamp {
    /** On a delivery to a consumer that asks for it, and on a publish. It is never stored. */
    public static final String HEADER = "x-link-stamp";

    /** The argument by which a consumer asks. */
    public static final String ARGUMENT = "x-link-stamps";

    private Stamp() {}

    public static Message add(Message message, long cluster, long log, long offset, long timeMillis) {
        String text = Long.toHexString(cluster) + "." + log + ":" + offset + "." + timeMillis;
        return new Message(message.envelope().withNote(HEADER, Value.of(text)), message.body());
    }

    public static String sourceOf(String stamp) {
        return stamp.substring(0, stamp.indexOf(':') + 1);
    }
}
