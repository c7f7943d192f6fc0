package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;

/**
 * How long a message is held before it may be delivered.
 *
 * @param millis counted from its arrival in a queue, or from 1970 if it is absolute
 */
public record Delay(long millis, boolean absolute) {
    public static final String AFTER_HEADER = "x-deliver-after";
    public static final String AT_HEADER = "x-deliver-at";

    /** A year, and its leap day. */
    public static final long MAX_MILLIS = 366L * 86_400_000;

    /** The message leaves it to its queue. */
    public static final Delay NONE = new Delay(-1, false);

    public static Delay after(long millis) {
        return new Delay(Math.max(0, millis), false);
    }

    /**
     * The delay that a message's headers ask for.
     *
     * @throws MalformedException if a header is there and is not a whole number, or the text of one
     */
    public static Delay of(Fields headers) {
        Value after = headers.get(AFTER_HEADER);
        Value at = headers.get(AT_HEADER);
        if (after != null && at != null) {
            throw new MalformedException("a message has both " + AFTER_HEADER + " and " + AT_HEADER);
        }
        if (at != null) {
            return new Delay(Math.max(0, millis(AT_HEADER, at)), true);
        }
        return after == null ? NONE : after(millis(AFTER_HEADER, after));
    }

    /** Some clients have no integers, and some protocols only text. */
    public static long millis(String header, Value value) {
        if (value instanceof Value.Scalar scalar && value.type() == Value.Type.TIMESTAMP) {
            return Math.min(scalar.bits(), Long.MAX_VALUE / 1000) * 1000;
        }
        String text = value.toString().strip();
        try {
            return value.canonical().type() == Value.Type.DOUBLE
                    ? (long) Double.parseDouble(text)
                    : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new MalformedException("the header " + header + " must be a whole number of milliseconds");
        }
    }

    public boolean isSet() {
        return millis >= 0;
    }

    /** How long it lasts for a message that arrives now. */
    public long lengthAt(long arrivalMillis) {
        return Math.max(0, absolute ? millis - arrivalMillis : millis);
    }

    void write(Encoder out) {
        out.signed(millis);
        if (isSet()) {
            out.flag(absolute);
        }
    }

    static Delay read(Decoder in) {
        long millis = in.signed();
        return millis < 0 ? NONE : new Delay(millis, in.flag());
    }
}
