package io.millrace.message.selector;

import io.millrace.codec.MalformedException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A selector's text, one token at a time. */
final class Tokens {
    /** All beyond ASCII counts as a letter, since JVMs differ in what they know of Unicode and replicas must agree. */
    private static final String LETTER = "[A-Za-z_$\\P{ASCII}]";

    private static final Pattern SPACE = Pattern.compile("\\s*+");

    /** The first that fits counts. */
    enum Kind {
        END("\\z"),
        TEXT("'(?:[^']|'')*+'"),
        FRACTION("(?:\\d++\\.\\d*+|\\.\\d++|\\d++(?=[eEfFdD]))(?:[eE][-+]?\\d++)?[fFdD]?+(?![\\w$])"),
        WHOLE("(?:0[xX]\\p{XDigit}++|0[0-7]*+|[1-9]\\d*+)[lL]?+(?![\\w$])"),
        SYMBOL("<>|<=|>=|[-+*/%=<>(),]|(?i:NOT|AND|OR|BETWEEN|LIKE|ESCAPE|IN|IS|NULL|TRUE|FALSE)(?!\\d|" + LETTER
                + ")"),
        NAME("\"(?:[^\"]|\"\")*+\"|" + LETTER + "(?:\\d|" + LETTER + ")*+");

        private final Pattern pattern;

        Kind(String pattern) {
            this.pattern = Pattern.compile(pattern);
        }
    }

    private final String text;
    private final Matcher matcher;
    private Kind kind = Kind.END;
    private int start;
    private int end;
    private String image = "";

    Tokens(String text) {
        this.text = text;
        this.matcher = SPACE.matcher(text);
        advance();
    }

    boolean isAt(Kind wanted) {
        return kind == wanted;
    }

    /** Passes over a sign, or a keyword in any case, if it is next. */
    boolean skip(String symbol) {
        boolean found = kind == Kind.SYMBOL && image.equals(symbol);
        if (found) {
            advance();
        }
        return found;
    }

    void expect(String symbol) {
        if (!skip(symbol)) {
            throw unexpected();
        }
    }

    /** The next token, without its quotes. */
    String take(Kind wanted) {
        if (kind != wanted) {
            throw unexpected();
        }
        String taken = image;
        advance();
        if (!taken.startsWith("'") && !taken.startsWith("\"")) {
            return taken;
        }
        String quote = taken.substring(0, 1);
        return taken.substring(1, taken.length() - 1).replace(quote + quote, quote);
    }

    MalformedException unexpected() {
        return Selector.invalid("unexpected " + describeNext());
    }

    String describeNext() {
        long line = 1 + text.chars().limit(start).filter(each -> each == '\n').count();
        return start == text.length()
                ? "end"
                : "text at line " + line + ", column " + (start - text.lastIndexOf('\n', start));
    }

    private void advance() {
        start = isFoundAt(end, SPACE) ? matcher.end() : end;
        for (Kind candidate : Kind.values()) {
            if (isFoundAt(start, candidate.pattern)) {
                kind = candidate;
                end = matcher.end();
                image = kind == Kind.SYMBOL ? matcher.group().toUpperCase(Locale.ROOT) : matcher.group();
                return;
            }
        }
        boolean isQuote = text.charAt(start) == '\'' || text.charAt(start) == '"';
        throw isQuote ? Selector.invalid("a quote is never closed, in the " + describeNext()) : unexpected();
    }

    private boolean isFoundAt(int position, Pattern pattern) {
        return matcher.usePattern(pattern).region(position, text.length()).lookingAt();
    }
}
