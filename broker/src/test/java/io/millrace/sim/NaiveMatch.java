package io.millrace.sim;

import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether one binding matches, worked out in the plainest way. */
public final class NaiveMatch {
    private NaiveMatch() {}

    public static boolean matches(String exchangeType, String key, Fields arguments, Envelope envelope) {
        List<String> keys = envelope.address().allKeys();
        return switch (exchangeType) {
            case "direct" -> keys.contains(key);
            case "topic" -> keys.stream().anyMatch(sent -> topic(words(key), words(sent)));
            case "headers" -> headers(arguments, envelope.headers());
            default -> true;
        };
    }

    private static boolean topic(List<String> pattern, List<String> words) {
        if (pattern.isEmpty()) {
            return words.isEmpty();
        }
        String first = pattern.get(0);
        if (first.equals("#")) {
            return topic(rest(pattern), words) || (!words.isEmpty() && topic(pattern, rest(words)));
        }
        return !words.isEmpty()
                && (first.equals("*") || first.equals(words.get(0)))
                && topic(rest(pattern), rest(words));
    }

    private static boolean headers(Fields arguments, Fields headers) {
        String mode = Objects.toString(arguments.get("x-match"), "all");
        Stream<String> names = arguments.without("x-match").entries().keySet().stream()
                .filter(name -> mode.endsWith("-with-x") || !name.startsWith("x-"));
        Predicate<String> met = name -> headers.get(name) != null
                && (arguments.get(name).equals(Value.NULL)
                        || arguments
                                .get(name)
                                .canonical()
                                .equals(headers.get(name).canonical()));
        return mode.startsWith("all") ? names.allMatch(met) : names.anyMatch(met);
    }

    private static List<String> words(String key) {
        return key.isEmpty() ? List.of() : List.of(key.split("\\.", -1));
    }

    private static List<String> rest(List<String> words) {
        return words.subList(1, words.size());
    }
}
