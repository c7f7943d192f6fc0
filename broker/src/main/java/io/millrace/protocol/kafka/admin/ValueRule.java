package io.millrace.protocol.kafka.admin;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a config's value may be. The server checks its settings by these, so they load none of Kafka's classes.
 *
 * @param expected completes the words "it must be"
 */
public record ValueRule(Type type, String expected, Function<String, Optional<String>> parser) {
    /** Named as in Kafka. */
    public enum Type {
        BOOLEAN,
        STRING,
        INT,
        LONG,
        DOUBLE,
        LIST
    }

    private static final int MAX_LENGTH = 8_192;

    static ValueRule flag() {
        return new ValueRule(
                Type.BOOLEAN,
                "true or false",
                text -> Optional.of(text.toLowerCase(Locale.ROOT))
                        .filter(word -> word.equals("true") || word.equals("false")));
    }

    static ValueRule intFrom(int min) {
        return intIn(min, Integer.MAX_VALUE);
    }

    static ValueRule intIn(int min, int max) {
        return whole(Type.INT, min, max);
    }

    public static ValueRule longFrom(long min) {
        return whole(Type.LONG, min, Long.MAX_VALUE);
    }

    static ValueRule ratio() {
        return new ValueRule(
                Type.DOUBLE,
                "a number from 0 to 1",
                text -> Optional.of(Double.parseDouble(text))
                        .filter(value -> value >= 0 && value <= 1)
                        .map(String::valueOf));
    }

    static ValueRule oneOf(String... words) {
        return new ValueRule(
                Type.STRING,
                "one of " + String.join(", ", words),
                text -> Optional.of(text).filter(List.of(words)::contains));
    }

    static ValueRule listOf(String item, String expected) {
        Predicate<String> isItem = Pattern.compile(item).asMatchPredicate();
        return new ValueRule(
                Type.LIST,
                "a list of " + expected,
                text -> Optional.of(items(text))
                        .filter(items -> items.stream().allMatch(isItem))
                        .map(items -> String.join(",", items)));
    }

    /** Those of a list, each once. */
    static List<String> items(String list) {
        return list.isBlank()
                ? List.of()
                : Arrays.stream(list.split(",", -1))
                        .map(String::strip)
                        .distinct()
                        .toList();
    }

    /** The one spelling of a value that is stored, or nothing if the value is not allowed. */
    public Optional<String> canonical(@Nullable String text) {
        try {
            return text == null || text.length() > MAX_LENGTH ? Optional.empty() : parser.apply(text.strip());
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    public ValueRule except(String value) {
        return new ValueRule(
                type,
                expected + ", but not " + value,
                parser.andThen(parsed -> parsed.filter(text -> !text.equals(value))));
    }

    private static ValueRule whole(Type type, long min, long max) {
        String range = min == Long.MIN_VALUE ? "" : " from " + min + (max == Long.MAX_VALUE ? " up" : " to " + max);
        return new ValueRule(
                type,
                "a whole number" + range,
                text -> Optional.of(Long.parseLong(text))
                        .filter(value -> value >= min && value <= max)
                        .map(String::valueOf));
    }
}
