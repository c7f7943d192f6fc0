package io.millrace.codec;

/** Keeps a client's text from starting a line of its own in the log, or steering a terminal. */
public final class Printable {
    private Printable() {}

    public static String of(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }
}
