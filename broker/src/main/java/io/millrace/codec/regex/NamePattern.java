package io.millrace.codec.regex;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression with lookahead and lookbehind, and without references back. A match takes at most {@link #size}
 * steps for each character, and gives the same answer on every JVM. A backtracking matcher promises neither, and RE2 has no
 * lookahead, which most policies need.
 *
 * <p>All states of an automaton advance together. A lookaround is an automaton of its own, whose one pass over the name,
 * backward for a lookahead, finds every position at which it holds.
 */
public final class NamePattern {
    public static final int MAX_LENGTH = 2_000;
    private static final int MAX_SIZE = 5_000;
    private static final int ACCEPT = 0;

    private sealed interface State {}

    private record Accept() implements State {}

    private record Read(IntPredicate test, int next) implements State {}

    private record Fork(int first, int second) implements State {}

    private record AtEdge(Term.Edge edge, int next) implements State {}

    private record AtLook(int start, boolean ahead, boolean negated, int next) implements State {}

    private final List<State> states = new ArrayList<>(List.of(new Accept()));
    private final int start;
    private int terms;

    private NamePattern(Term term) {
        this.start = add(term, ACCEPT, false);
    }

    /** Throws an {@link IllegalArgumentException} that says what is wrong, and where. */
    public static NamePattern of(String expression) {
        return compile(expression, false);
    }

    public static NamePattern ignoringCase(String expression) {
        return compile(expression, true);
    }

    public int size() {
        return states.size();
    }

    /** Whether it matches anywhere in the name. */
    public boolean isFoundIn(String name) {
        return !new Search(name).ends(start, false).isEmpty();
    }

    private static NamePattern compile(String expression, boolean ignoresCase) {
        if (expression.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
        }
        return new NamePattern(Parser.parse(expression, ignoresCase));
    }

    /** Returns the state from which the term leads to {@code next}. */
    private int add(Term term, int next, boolean backward) {
        if (++terms > MAX_SIZE || states.size() > MAX_SIZE) {
            throw new IllegalArgumentException("with its repetitions written out it has over " + MAX_SIZE + " parts");
        }
        if (term instanceof Term.Symbol symbol) {

            return add(new Read(symbol.test(), next));
        } else if (term instanceof Term.Edge edge) {
            return add(new AtEdge(edge, next));
        } else if (term instanceof Term.Look look) {
            return add(new AtLook(add(look.body(), ACCEPT, look.ahead()), look.ahead(), look.negated(), next));
        } else if (term instanceof Term.Repeat repeat) {
            return add(repeat, next, backward);
        } else if (term instanceof Term.Choice choice) {
            return choice.options().stream()
                    .mapToInt(option -> add(option, next, backward))
                    .reduce((first, second) -> add(new Fork(first, second)))
                    .orElseThrow();
        }
        List<Term> parts = ((Term.Sequence) term).parts();
        int first = next;
        for (int i = 0; i < parts.size(); i++) {
            first = add(parts.get(backward ? i : parts.size() - 1 - i), first, backward);
        }
        return first;
    }

    private int add(Term.Repeat repeat, int next, boolean backward) {
        int first = next;
        if (repeat.max() == Term.Repeat.ANY) {
            first = add(new Fork(next, next));
            states.set(first, new Fork(add(repeat.body(), first, backward), next));
        }
        for (int i = repeat.min(); i < repeat.max(); i++) {
            first = add(new Fork(add(repeat.body(), first, backward), next));
        }
        for (int i = 0; i < repeat.min(); i++) {
            first = add(repeat.body(), first, backward);
        }
        return first;
    }

    private int add(State state) {
        states.add(state);
        return states.size() - 1;
    }

    private final class Search {
        private final int[] name;

        /** By the state that asks: the positions at which its lookaround matches. */
        private final @Nullable BitSet[] looks = new BitSet[states.size()];

        Search(String name) {
            this.name = name.codePoints().toArray();
        }

        /** The positions at which a match ends, wherever it began. */
        BitSet ends(int first, boolean backward) {
            boolean anchored = !backward && states.get(first) instanceof AtEdge at && at.edge() == Term.Edge.START;
            BitSet ends = new BitSet();
            BitSet open = new BitSet();
            BitSet next = new BitSet();
            BitSet seen = new BitSet();
            for (int step = 0; step <= name.length && !(anchored && step > 0 && open.isEmpty()); step++) {
                int position = backward ? name.length - step : step;
                int symbol = step == name.length ? -1 : name[backward ? position - 1 : position];
                open.set(first);
                seen.clear();
                while (!open.isEmpty()) {
                    int index = open.length() - 1;
                    open.clear(index);
                    if (!seen.get(index)) {
                        seen.set(index);
                        follow(index, position, symbol, open, next);
                    }
                }
                ends.set(position, seen.get(ACCEPT));
                open.or(next);
                next.clear();
            }
            return ends;
        }

        private void follow(int index, int position, int symbol, BitSet here, BitSet afterSymbol) {
            State state = states.get(index);
            if (state instanceof Read read && symbol >= 0 && read.test().test(symbol)) {
                afterSymbol.set(read.next());
            } else if (state instanceof Fork fork) {
                here.set(fork.first());
                here.set(fork.second());
            } else if (state instanceof AtEdge at && holds(at.edge(), position)) {
                here.set(at.next());
            } else if (state instanceof AtLook at && matchesOf(index, at).get(position) != at.negated()) {
                here.set(at.next());
            }
        }

        private BitSet matchesOf(int index, AtLook look) {
            BitSet found = looks[index];
            if (found == null) {
                found = ends(look.start(), look.ahead());
                looks[index] = found;
            }
            return found;
        }

        private boolean holds(Term.Edge edge, int position) {
            return switch (edge) {
                case START -> position == 0;
                case END -> position == name.length;
                case WORD -> isWord(position - 1) != isWord(position);
                case NOT_WORD -> isWord(position - 1) == isWord(position);
            };
        }

        private boolean isWord(int position) {
            int symbol = position >= 0 && position < name.length ? name[position] : ' ';
            return symbol == '_' || (symbol < 128 && Character.isLetterOrDigit(symbol));
        }
    }
}
