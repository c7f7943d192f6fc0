package io.millrace.cli;

import java.util.regex.Pattern;

/** Keeps a server's text from steering the operator's terminal. */
final class Terminal {
    /** Control characters, those that change the direction of writing, and line breaks. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Terminal() {}

    static String printable(String text) {
        return UNPRINTABLE.matcher(text.replaceAll("[\\t\\r\\n]+", " ")).replaceAll("");
    }
}
