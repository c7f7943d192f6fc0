package io.millrace.message.selector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The pattern of a {@code LIKE}. A match goes back only to the last {@code %}, and pays for every step. */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    /** Code points and wildcards. */
    private final int[] parts;

    private LikePattern(int[] parts) {
        this.parts = parts;
    }

    static LikePattern of(String pattern, @Nullable String escape) {
        if (escape != null && escape.codePointCount(0, escape.length()) != 1) {
            throw Selector.invalid("ESCAPE needs one character");
        }
        int[] given = pattern.codePoints().toArray();
        int[] parts = new int[given.length];
        int count = 0;
        for (int i = 0; i < given.length; i++) {
            if (escape == null || given[i] != escape.codePointAt(0)) {
                parts[count++] = given[i] == '%' ? ANY_RUN : given[i] == '_' ? ANY_ONE : given[i];
            } else if (++i < given.length) {
                parts[count++] = given[i];
            } else {
                throw Selector.invalid("a pattern ends with its escape character");
            }
        }
        return new LikePattern(Arrays.copyOf(parts, count));
    }

    boolean matches(String text, Subject subject) {
        int part = 0;
        int position = 0;
        int partAfterRun = -1;
        int runEnd = 0;
        while (position < text.length() && subject.spend(1)) {
            int character = text.codePointAt(position);
            if (part < parts.length && parts[part] == ANY_RUN) {
                partAfterRun = ++part;
                runEnd = position;
                if (part == parts.length) {
                    return true;
                }
            } else if (part < parts.length && (parts[part] == ANY_ONE || parts[part] == character)) {
                part++;
                position += Character.charCount(character);
            } else if (partAfterRun >= 0) {
                part = partAfterRun;
                runEnd = text.offsetByCodePoints(runEnd, 1);
                position = runEnd;
            } else {
                return false;
            }
        }
        while (part < parts.length && parts[part] == ANY_RUN) {
            part++;
        }
        return part == parts.length;
    }
}
