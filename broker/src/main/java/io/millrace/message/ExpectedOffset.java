package io.millrace.message;

import io.millrace.codec.MalformedException;

/** The header by which a message asks to enter a stream at one offset, or not at all. */
public final class ExpectedOffset {
    public static final String HEADER = "x-expected-offset";

    /** Any offset will do. */
    public static final long ANY = -1;

    private ExpectedOffset() {}

    /** Throws a {@link MalformedException} unless the text is a decimal number, 0 or more. */
    public static long parse(String text) {
        long offset;
        try {
            offset = Long.parseLong(text);
        } catch (NumberFormatException e) {
            offset = -1;
        }
        if (offset < 0) {
            throw new MalformedException(
                    "the header " + HEADER + " must be a whole number from 0 up, or the text of one");
        }
        return offset;
    }
}
