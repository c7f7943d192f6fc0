package io.millrace.message.selector;

import java.math.BigInteger;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A part of a selector. As in SQL, what depends on an unknown value is unknown. */
sealed interface Expression {
    /** A Long, Double, Boolean or String, or another object that equals nothing; null for unknown. */
    @Nullable
    Object valueIn(Subject subject);

    default Sort sort() {
        return Sort.BOOLEAN;
    }

    /** What is known of a value before any message is. */
    enum Sort {
        ANY,
        BOOLEAN,
        NUMBER,
        TEXT
    }

    record Literal(Object value, @Override Sort sort) implements Expression {
        @Override
        public Object valueIn(Subject subject) {
            return value;
        }
    }

    /** Text is read as the sort that its place in the selector wants, if its protocol may have had nothing but text. */
    record Property(String name, Sort wanted) implements Expression {
        private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]{1,19}");
        private static final Pattern DECIMAL =
                Pattern.compile("[-+]?[0-9]{1,32}(\\.[0-9]{1,32})?([eE][-+]?[0-9]{1,3})?");

        @Override
        public @Nullable Object valueIn(Subject subject) {
            Object value = subject.read(name);
            if (!(value instanceof String text) || wanted == Sort.TEXT) {
                return value;
            }
            if (!subject.spend(text.length() / Subject.CHARACTERS_PER_STEP)) {
                return null;
            }
            return subject.mayHaveNumbersAsText() ? converted(text) : text;
        }

        @Override
        public Sort sort() {
            return Sort.ANY;
        }

        private Object converted(String text) {
            if (wanted == Sort.BOOLEAN && (text.equals("true") || text.equals("false"))) {
                return Boolean.valueOf(text);
            }
            if (wanted != Sort.NUMBER || !DECIMAL.matcher(text).matches()) {
                return text;
            }
            if (WHOLE.matcher(text).matches()) {
                return Arithmetic.narrow(new BigInteger(text));
            }
            return Double.valueOf(text);
        }
    }

    /** {@code OR}, which a true side decides, or {@code AND}, which a false one does. */
    record Junction(boolean deciding, Expression left, Expression right) implements Expression {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            Object first = left.valueIn(subject);
            Object second = Boolean.valueOf(deciding).equals(first) ? first : right.valueIn(subject);
            return second instanceof Boolean truth && (truth == deciding || first instanceof Boolean) ? truth : null;
        }
    }

    record Not(Expression condition) implements Expression {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            return condition.valueIn(subject) instanceof Boolean truth ? !truth : null;
        }
    }

    record IsNull(Expression value) implements Expression {
        @Override
        public Object valueIn(Subject subject) {
            return value.valueIn(subject) == null;
        }
    }

    record Compare(Comparison comparison, Expression left, Expression right) implements Expression {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            Object first = left.valueIn(subject);
            Object second = right.valueIn(subject);
            return (first == null || second == null) ? null : comparison.holds(first, second);
        }
    }

    record Compute(Arithmetic operation, Expression left, Expression right) implements Expression {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            return left.valueIn(subject) instanceof Number first && right.valueIn(subject) instanceof Number second
                    ? operation.apply(first, second)
                    : null;
        }

        @Override
        public Sort sort() {
            return Sort.NUMBER;
        }
    }

    /** {@code IN} or {@code LIKE}. With or without {@code NOT}, it is false for what is not text. */
    record TextTest(Expression text, BiPredicate<String, Subject> test, boolean negated) implements Expression {
        @Override
        public @Nullable Object valueIn(Subject subject) {
            Object value = text.valueIn(subject);
            return value == null ? null : value instanceof String given && test.test(given, subject) != negated;
        }
    }
}
