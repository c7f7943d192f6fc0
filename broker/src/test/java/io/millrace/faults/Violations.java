package io.millrace.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The rules that were broken, with the first few examples of each. */
final class Violations {
    private static final int MAX_EXAMPLES = 10;

    private final Map<Rule, Long> counts = new EnumMap<>(Rule.class);
    private final List<String> examples = new ArrayList<>();
    private final Consumer<String> announcer;

    /** The announcer hears of each example as it happens. */
    Violations(Consumer<String> announcer) {
        this.announcer = announcer;
    }

    synchronized void add(Rule rule, String detail) {
        if (counts.merge(rule, 1L, Long::sum) <= MAX_EXAMPLES) {
            String example = rule + ": " + detail;
            examples.add(example);
            announcer.accept(example);
        }
    }

    synchronized boolean isEmpty() {
        return counts.isEmpty();
    }

    synchronized Map<Rule, Long> counts() {
        return new EnumMap<>(counts);
    }

    synchronized List<String> examples() {
        return List.copyOf(examples);
    }
}
