package io.millrace.codec.regex;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the structure of an expression in PCRE's syntax. */
final class Parser {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_COUNT_DIGITS = 4;
    private static final Pattern COUNTS = Pattern.compile("\\{(\\d++)(,(\\d++)?)?}");
    private static final Pattern PLAIN_GROUP = Pattern.compile("\\?(:|P?<\\w+>)|(?!\\?)");
    private static final Pattern LOOK = Pattern.compile("\\?(<?)([=!])");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([tnrf])|x(\\p{XDigit}{2})|(\\P{Alnum}))");
    private static final Pattern SHORTHAND = Pattern.compile("\\\\([dDwWsS])");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)(\\w++):]");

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
            return new Term.Symbol(symbol -> symbol != '\n');
        } else if (skip("[")) {
            return characterClass();
        }
        Characters members = new Characters();
        if (!takeShorthand(members)) {
            int literal = literal();
            members.add(literal, literal);
        }
        return new Term.Symbol(members.toTest(ignoresCase, false));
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

    private Term characterClass() {
        boolean negated = skip("^");
        Characters members = new Characters();
        do {
            if (!takePosixClass(members) && !takeShorthand(members)) {
                takeRange(members);
            }
        } while (!skip("]"));
        return new Term.Symbol(members.toTest(ignoresCase, negated));
    }

    private void takeRange(Characters into) {
        int first = literal();
        int last = !at("-]") && skip("-") ? literal() : first;
        if (last < first) {
            throw fault("the ends of a range are out of order");
        }
        into.add(first, last);
    }

    private boolean takePosixClass(Characters into) {
        Matcher posix = take(POSIX_CLASS);
        if (posix == null) {
            return false;
        }
        if (!Characters.isName(posix.group(2))) {
            throw fault(posix.group() + " is no class");
        }
        into.add(posix.group(2), !posix.group(1).isEmpty());
        return true;
    }

    private boolean takeShorthand(Characters into) {
        Matcher shorthand = take(SHORTHAND);
        if (shorthand == null) {
            return false;
        }
        char letter = shorthand.group(1).charAt(0);
        String name = switch (letter) {
            case 'd', 'D' -> "digit";
            case 'w', 'W' -> "word";
            default -> "space";
        };
        into.add(name, Character.isUpperCase(letter));
        return true;
    }

    private int literal() {
        if (position == text.length()) {
            throw fault("a ] is missing");
        }
        if (!at("\\")) {
            return nextCodePoint();
        }
        Matcher escape = take(ESCAPE);
        if (escape == null) {
            throw fault(text.substring(position, Math.min(position + 2, text.length())) + " is not supported");
        }
        if (escape.group(1) != null) {
            return "\t\n\r\f".charAt("tnrf".indexOf(escape.group(1)));
        }
        return escape.group(2) != null
                ? Integer.parseInt(escape.group(2), 16)
                : escape.group(3).codePointAt(0);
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
