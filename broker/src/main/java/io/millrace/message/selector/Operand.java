package io.millrace.message.selector;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A part of a selector that reads the message. */
sealed interface Operand {
    /** A Long, Double, Boolean or String; null for unknown. */
    @Nullable
    Object valueIn(Subject subject);

    /** What a name's place in the selector asks of its value. */
    enum Use {
        ANY,
        BOOLEAN,
        NUMBER
    }

    record Property(String name, Use use) implements Operand {
        private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]{1,18}");
        private static final Pattern DECIMAL =
                Pattern.compile("[-+]?[0-9]{1,32}(\\.[0-9]{1,32})?([eE][-+]?[0-9]{1,3})?");

        @Override
        public @Nullable Object valueIn(Subject subject) {
            Object value = subject.read(name);
            if (value instanceof String text) {
                subject.spend(text.length() / Subject.CHARACTERS_PER_STEP);
                value = subject.mayHaveNumbersAsText() ? converted(text) : text;
            }
            return use == Use.NUMBER && !(value instanceof Number) ? null : value;
        }

        private Object converted(String text) {
            if (use == Use.ANY) {
                return text;
            }
            if (use == Use.BOOLEAN) {
                return text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : text;
            }
            if (WHOLE.matcher(text).matches()) {
                return Long.valueOf(text);
            }
            return DECIMAL.matcher(text).matches() ? Double.valueOf(text) : text;
        }
    }

    /** True if all of these have a value, and else unknown. */
    record Known(List<Operand> all) implements Operand {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            return all.stream().allMatch(operand -> operand.valueIn(subject) != null) ? true : null;
        }
    }

    record Like(String name, LikePattern pattern, boolean negated) implements Operand {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            Object value = subject.read(name);
            return value == null ? null : value instanceof String text && pattern.matches(text, subject) != negated;
        }
    }
}
