package io.millrace.codec.regex;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Reads the structure of an expression in PCRE's syntax. What matches one character is left to the JDK. */
final class Parser {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_COUNT_DIGITS = 4;
    private static final int ASCII = 128;

    /** The JDK tries the members of a class one by one. */
    private static final int CLASS_CHARACTERS_PER_STEP = 16;

    private static final Pattern COUNTS = Pattern.compile("\\{(\\d++)(,(\\d++)?)?}");
    private static final Pattern PLAIN_GROUP = Pattern.compile("\\?(:|P?<\\w+>)|(?!\\?)");
    private static final Pattern LOOK = Pattern.compile("\\?(<?)([=!])");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([dDwWsStnrf]|x\\p{XDigit}{2}|[^\\p{Alnum}])");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?\\w++):]");
    private static final List<String> POSIX_NAMES = List.of(
            "Alnum", "Alpha", "ASCII", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct", "Space", "Upper",
            "XDigit");

    private final String text;
    private boolean ignoresCase;
    private int position;

    private Parser(String text, boolean ignoresCase) {
        this.text = text;
        this.ignoresCase = ignoresCase;
    }

    static Term parse(String text, boolean ignoresCase) {
        Parser parser = new Parser(text, ignoresCase);
        Term term = parser.choice(0);
        if (parser.position < text.length()) {
            throw parser.fault("a ) has no (");
        }
        return term;
    }

    private Term choice(int depth) {
        if (depth > MAX_DEPTH) {
            throw fault("groups nest deeper than " + MAX_DEPTH);
        }
        boolean outerCase = ignoresCase;
        List<Term> options = new ArrayList<>();
        do {
            List<Term> parts = new ArrayList<>();
            while (position < text.length() && !at("|") && !at(")")) {
                if (skip("(?i)")) {
                    ignoresCase = true;
                } else {
                    parts.add(repeated(atom(depth)));
                }
            }
            options.add(new Term.Sequence(parts));
        } while (skip("|"));
        ignoresCase = outerCase;
        return options.size() == 1 ? options.get(0) : new Term.Choice(options);
    }

    private Term repeated(Term atom) {
        Term.Repeat repeat;
        Matcher counts = take(COUNTS);
        if (counts != null) {
            int min = count(counts.group(1));
            int max =
                    counts.group(2) == null ? min : counts.group(3) == null ? Term.Repeat.ANY : count(counts.group(3));
            if (max != Term.Repeat.ANY && max < min) {
                throw fault("the counts of a repetition are out of order");
            }
            repeat = new Term.Repeat(atom, min, max);
        } else if (skip("*")) {
            repeat = new Term.Repeat(atom, 0, Term.Repeat.ANY);
        } else if (skip("+")) {
            repeat = new Term.Repeat(atom, 1, Term.Repeat.ANY);
        } else if (skip("?")) {
            repeat = new Term.Repeat(atom, 0, 1);
        } else {
            return atom;
        }
        if (at("+")) {
            throw fault("a possessive repetition is not supported");
        }
        skip("?"); // Reluctance changes what is matched, but not whether.
        return repeat;
    }

    private int count(String digits) {
        if (digits.length() > MAX_COUNT_DIGITS) {
            throw fault("a repetition's count has over " + MAX_COUNT_DIGITS + " digits");
        }
        return Integer.parseInt(digits);
    }

    private Term atom(int depth) {
        if (skip("(")) {
            return group(depth);
        } else if (skip("^") || skip("\\A")) {
            return Term.Edge.START;
        } else if (skip("$") || skip("\\z") || skip("\\Z")) {
            return Term.Edge.END;
        } else if (skip("\\b")) {
            return Term.Edge.WORD;
        } else if (skip("\\B")) {
            return Term.Edge.NOT_WORD;
        } else if (at("*") || at("+") || at("?") || take(COUNTS) != null) {
            throw fault("there is nothing to repeat");
        } else if (skip(".")) {
            return new Term.Symbol(symbol -> symbol != '\n', 0);
        } else if (skip("[")) {
            return symbol(characterClass());
        } else if (at("\\")) {
            return symbol(escape());
        }
        int literal = nextCodePoint();
        return ignoresCase
                ? symbol(Pattern.quote(Character.toString(literal)))
                : new Term.Symbol(symbol -> symbol == literal, 0);
    }

    private Term group(int depth) {
        Matcher look = take(LOOK);
        if (look == null && take(PLAIN_GROUP) == null) {
            throw fault("this kind of group is not supported");
        }
        Term body = choice(depth + 1);
        if (!skip(")")) {
            throw fault("a ) is missing");
        }
        return look == null
                ? body
                : new Term.Look(body, look.group(1).isEmpty(), look.group(2).equals("!"));
    }

    /** In the JDK's syntax, in which more characters are special. */
    private String characterClass() {
        StringBuilder members = new StringBuilder(skip("^") ? "[^" : "[");
        do {
            Matcher posix = take(POSIX_CLASS);
            if (posix != null) {
                String name = POSIX_NAMES.stream()
                        .filter(posix.group(1)::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> fault(posix.group() + " is not supported"));
                members.append("\\p{" + name + "}");
            } else if (position == text.length()) {
                throw fault("a ] is missing");
            } else if (at("\\")) {
                members.append(escape());
            } else {
                members.append(at("[") || at("]") || at("&") ? "\\" : "").appendCodePoint(nextCodePoint());
            }
        } while (!skip("]"));
        return members.append(']').toString();
    }

    private String escape() {
        Matcher escape = take(ESCAPE);
        if (escape == null) {
            throw fault(text.substring(position, Math.min(position + 2, text.length())) + " is not supported");
        }
        return escape.group();
    }

    private Term symbol(String expression) {
        Pattern one;
        try {
            one = Pattern.compile(expression, ignoresCase ? Pattern.CASE_INSENSITIVE : 0);
        } catch (PatternSyntaxException e) {
            throw fault(e.getDescription());
        }
        BitSet ascii = new BitSet(ASCII);
        Matcher matcher = one.matcher("");
        for (int symbol = 0; symbol < ASCII; symbol++) {
            ascii.set(symbol, matcher.reset(Character.toString(symbol)).matches());
        }
        return new Term.Symbol(
                symbol -> symbol < ASCII
                        ? ascii.get(symbol)
                        : one.matcher(Character.toString(symbol)).matches(),
                expression.length() / CLASS_CHARACTERS_PER_STEP);
    }

    private int nextCodePoint() {
        int codePoint = text.codePointAt(position);
        position += Character.charCount(codePoint);
        return codePoint;
    }

    private boolean at(String expected) {
        return text.startsWith(expected, position);
    }

    private boolean skip(String expected) {
        boolean found = at(expected);
        position += found ? expected.length() : 0;
        return found;
    }

    private @Nullable Matcher take(Pattern token) {
        Matcher matcher = token.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher;
    }

    private IllegalArgumentException fault(String what) {
        return new IllegalArgumentException(what + ", at character " + (position + 1));
    }
}
