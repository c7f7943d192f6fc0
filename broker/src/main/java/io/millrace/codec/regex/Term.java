package io.millrace.codec.regex;

import java.util.List;
import java.util.function.IntPredicate;

/** A part of a regular expression. */
sealed interface Term {
    record Symbol(IntPredicate test) implements Term {}

    record Sequence(List<Term> parts) implements Term {}

    record Choice(List<Term> options) implements Term {}

    record Repeat(Term body, int min, int max) implements Term {
        static final int ANY = -1;
    }

    record Look(Term body, boolean ahead, boolean negated) implements Term {}

    enum Edge implements Term {
        START,
        END,
        WORD,
        NOT_WORD
    }
}
