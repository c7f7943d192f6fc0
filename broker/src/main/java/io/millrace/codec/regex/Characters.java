package io.millrace.codec.regex;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.IntPredicate;
import org.roaringbitmap.RoaringBitmap;

/** The members of a class. As in PCRE without Unicode properties, names and case concern only ASCII. */
final class Characters {
    /** Each is the first and last character of its ranges. */
    private static final Map<String, String> NAMED = Map.ofEntries(
            entry("alnum", "09AZaz"),
            entry("alpha", "AZaz"),
            entry("ascii", "\0\177"),
            entry("blank", "\t\t  "),
            entry("cntrl", "\0\37\177\177"),
            entry("digit", "09"),
            entry("graph", "!~"),
            entry("lower", "az"),
            entry("print", " ~"),
            entry("punct", "!/:@[`{~"),
            entry("space", "\t\r  "),
            entry("upper", "AZ"),
            entry("word", "09AZ__az"),
            entry("xdigit", "09AFaf"));

    private final RoaringBitmap members = new RoaringBitmap();

    static boolean isName(String name) {
        return NAMED.containsKey(name);
    }

    Characters add(int first, int last) {
        members.add(first, last + 1L);
        return this;
    }

    Characters add(String name, boolean negated) {
        String ranges = requireNonNull(NAMED.get(name));
        RoaringBitmap named = new RoaringBitmap();
        for (int i = 0; i < ranges.length(); i += 2) {
            named.add(ranges.charAt(i), ranges.charAt(i + 1) + 1L);
        }
        if (negated) {
            named.flip(0L, Character.MAX_CODE_POINT + 1L);
        }
        members.or(named);
        return this;
    }

    IntPredicate toTest(boolean ignoresCase, boolean negated) {
        for (int lower = 'a'; ignoresCase && lower <= 'z'; lower++) {
            int upper = Character.toUpperCase(lower);
            if (members.contains(lower) || members.contains(upper)) {
                add(lower, lower).add(upper, upper);
            }
        }
        members.runOptimize();
        return symbol -> members.contains(symbol) != negated;
    }
}
