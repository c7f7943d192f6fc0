package io.millrace.cli;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Keeps a server's text from steering the operator's terminal. */
final class Terminal {
    /** Control characters, those that change the direction of writing, and line breaks. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Terminal() {}

    static String printable(String text) {
        return UNPRINTABLE.matcher(text.replaceAll("[\\t\\r\\n]+", " ")).replaceAll("");
    }

    /** The same value in ASCII, so that neither the terminal nor its character set can change it. */
    static String json(String json) {
        StringBuilder ascii = new StringBuilder(json.length());
        for (int i = 0; i < json.length(); i++) {
            char next = json.charAt(i);
            if (next > '~') {
                ascii.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                ascii.append(next < ' ' ? ' ' : next);
            }
        }
        return ascii.toString();
    }
}
