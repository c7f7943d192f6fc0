package io.millrace.protocol.kafka.api;

import com.google.re2j.PatternSyntaxException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.Errors;

/** Clients' regular expressions, which are RE2's as in Kafka, and so match in linear time. */
public final class Patterns {
    private static final int MAX_LENGTH = 10_000;
    private static final int MAX_EXPANDED_LENGTH = 100_000;
    private static final Pattern COUNTED = Pattern.compile("([)}?]|\\\\E)?\\{(?:\\d+,)?(\\d+),?}");

    private Patterns() {}

    public static Predicate<String> compile(String text) {
        if (text.length() > MAX_LENGTH || expandedLength(text) > MAX_EXPANDED_LENGTH) {
            throw Errors.INVALID_REGULAR_EXPRESSION.exception("the pattern is too large");
        }
        try {
            com.google.re2j.Pattern pattern = withinStack(() -> com.google.re2j.Pattern.compile(text));
            return name -> withinStack(() -> pattern.matches(name));
        } catch (PatternSyntaxException e) {
            throw Errors.INVALID_REGULAR_EXPRESSION.exception(String.valueOf(e.getMessage()));
        }
    }

    /** The library recurses as deeply as a pattern nests. */
    private static <T> T withinStack(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            throw Errors.INVALID_REGULAR_EXPRESSION.exception("the pattern is nested too deeply");
        }
    }

    /** An upper bound: the library writes each counted repeat out, and those of groups may nest. */
    private static double expandedLength(String text) {
        double ofGroups = 1;
        double ofLetters = 1;
        for (Matcher repeat = COUNTED.matcher(text); repeat.find(); ) {
            double count = Math.max(1, Double.parseDouble(repeat.group(2)));
            ofGroups *= repeat.group(1) == null ? 1 : count;
            ofLetters = Math.max(ofLetters, repeat.group(1) == null ? count : 1);
        }
        return text.length() * ofGroups * ofLetters;
    }
}
