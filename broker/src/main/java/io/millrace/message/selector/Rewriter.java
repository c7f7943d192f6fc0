package io.millrace.message.selector;

import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.AND;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.BETWEEN;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.DECIMAL_LITERAL;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.EOF;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.ESCAPE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.FALSE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.FLOATING_POINT_LITERAL;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.ID;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.IS;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.LIKE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.NOT;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.OR;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.QUOTED_ID;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.STRING_LITERAL;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.TRUE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.XPATH;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.XQUERY;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.activemq.artemis.selector.strict.Token;

/**
 * Goes over a selector's tokens before the library's parser does. It holds them to the limits, and takes out of the library's
 * hands all that could run long there: {@code LIKE}, which it would backtrack over; {@code +} on text, which it would
 * concatenate; and nested {@code BETWEEN}, which it would evaluate twice at each level. It also puts the operand of
 * {@code NOT} in parentheses, since the library would read {@code NOT a = 1} as {@code (NOT a) = 1}, and guards the right
 * side of {@code =} and {@code <>}, where the library would take unknown for a value.
 */
final class Rewriter {
    static final int MAX_DEPTH = 32;
    static final int MAX_OPERATORS = 256;

    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    /** What is open within one pair of parentheses. A predicate is what stands between two of AND and OR. */
    private static final class Scope {
        int openNots;
        boolean awaitsUpperBound;
        boolean predicateHasBetween;
        boolean hasBetween;

        /** Where the predicate starts among the rewritten tokens. */
        int start;

        /** The operands without which the predicate is unknown, and how many of them precede its = or {@code <>}. */
        final List<Operand> needed = new ArrayList<>();

        int neededOnLeft = -1;

        /** Whether it has IS, AND or OR, which can make a truth of what is unknown. */
        boolean absorbsUnknown;
    }

    private final List<Token> in;
    private final List<Token> out = new ArrayList<>();
    private final List<Operand> operands = new ArrayList<>();
    private final Deque<Scope> scopes = new ArrayDeque<>(List.of(new Scope()));
    private int at;
    private int operators;
    private int depth;

    Rewriter(List<Token> tokens) {
        this.in = tokens;
        for (; at < in.size(); at++) {
            rewrite(in.get(at), scopes.getFirst());
        }
    }

    List<Token> tokens() {
        return out;
    }

    /** Each name among the tokens is a position in this list. */
    List<Operand> operands() {
        return List.copyOf(operands);
    }

    private void rewrite(Token token, Scope scope) {
        countOperator(token);
        switch (token.kind) {
            case ID, QUOTED_ID -> {
                Operand operand = operand(Tokens.unquote(token));
                out.add(nameFor(operand, token));
                scope.needed.add(operand);
                return;
            }
            case NOT -> {
                if (startsPredicate()) {
                    out.add(token);
                    out.add(Tokens.symbol("(", token));
                    scope.openNots++;
                    scope.start = out.size();
                    descend();
                    return;
                }
            }
            case XPATH, XQUERY -> throw Selector.invalid("XPATH and XQUERY are not supported");
            case LIKE -> throw Selector.invalid("LIKE needs a name before it and a string after it");
            case STRING_LITERAL -> {
                if (isInArithmetic()) {
                    throw Selector.invalid("arithmetic needs numbers");
                }
            }
            case BETWEEN -> {
                if (scope.predicateHasBetween) {
                    throw Selector.invalid("BETWEEN needs numbers");
                }
                scope.awaitsUpperBound = true;
                scope.predicateHasBetween = true;
                scope.hasBetween = true;
            }
            case IS -> {
                scope.absorbsUnknown = true;
                scope.needed.clear();
            }
            case AND, OR, EOF -> {
                scope.absorbsUnknown = true;
                if (!scope.awaitsUpperBound) {
                    endPredicate(scope, token);
                }
                scope.awaitsUpperBound = false;
            }
            default -> followSymbol(token, scope);
        }
        out.add(token);
    }

    private void followSymbol(Token token, Scope scope) {
        if ((token.image.equals("=") || token.image.equals("<>")) && scope.neededOnLeft < 0) {
            scope.neededOnLeft = scope.needed.size();
        } else if (token.image.equals("(")) {
            scopes.push(new Scope());
            scopes.getFirst().start = out.size() + 1;
            descend();
        } else if (token.image.equals(")") && scopes.size() > 1) {
            scopes.pop();
            scopes.getFirst().needed.addAll(scope.absorbsUnknown ? List.of() : scope.needed);
            endPredicate(scope, token);
            depth--;
            scopes.getFirst().predicateHasBetween |= scope.hasBetween;
            scopes.getFirst().hasBetween |= scope.hasBetween;
        }
    }

    private void endPredicate(Scope scope, Token token) {
        if (scope.neededOnLeft >= 0 && scope.needed.size() > scope.neededOnLeft) {
            guard(scope, token);
        }
        for (; scope.openNots > 0; scope.openNots--) {
            out.add(Tokens.symbol(")", token));
            depth--;
        }
        scope.predicateHasBetween = false;
        scope.needed.clear();
        scope.neededOnLeft = -1;
        scope.start = out.size() + 1;
    }

    /** Makes {@code ((predicate) AND known OR NOT known)}, which is unknown if {@code known} is, and else the predicate. */
    private void guard(Scope scope, Token end) {
        Operand known = new Operand.Known(List.copyOf(scope.needed));
        out.addAll(scope.start, List.of(Tokens.symbol("(", end), Tokens.symbol("(", end)));
        for (String word : List.of(")", "AND", "known", "OR", "NOT", "known", ")")) {
            out.add(word.equals("known") ? nameFor(known, end) : Tokens.symbol(word, end));
        }
    }

    private Token nameFor(Operand operand, Token at) {
        operands.add(operand);
        return Tokens.standIn(ID, String.valueOf(operands.size() - 1), at);
    }

    private void descend() {
        if (++depth > MAX_DEPTH) {
            throw Selector.invalid("it nests deeper than " + MAX_DEPTH);
        }
    }

    private void countOperator(Token token) {
        boolean isOperator = ARITHMETIC.contains(token.image)
                || COMPARISONS.contains(token.image)
                || (token.kind >= NOT && token.kind < TRUE);
        if (isOperator && ++operators > MAX_OPERATORS) {
            throw Selector.invalid("it has more than " + MAX_OPERATORS + " operators");
        }
    }

    /** Takes the name at the current token, with the LIKE that follows it, if one does. */
    private Operand operand(String name) {
        boolean negated = token(at + 1).kind == NOT;
        int like = at + (negated ? 2 : 1);
        if (token(like).kind != LIKE || token(like + 1).kind != STRING_LITERAL) {
            return new Operand.Property(name, use());
        }
        boolean escapes = token(like + 2).kind == ESCAPE && token(like + 3).kind == STRING_LITERAL;
        countOperator(token(like));
        at = like + (escapes ? 3 : 1);
        return new Operand.Like(
                name,
                LikePattern.of(Tokens.unquote(token(like + 1)), escapes ? Tokens.unquote(token(at)) : null),
                negated);
    }

    /** What the neighbours of the current name ask of its value. */
    private Operand.Use use() {
        if (isInArithmetic()) {
            return Operand.Use.NUMBER;
        }
        int before = neighbour(at, -1);
        int after = neighbour(at, 1);
        if (token(after).kind == BETWEEN || (token(after).kind == NOT && token(after + 1).kind == BETWEEN)) {
            return Operand.Use.NUMBER;
        }
        if (COMPARISONS.contains(token(after).image)) {
            return comparedWith(token(neighbour(after, 1)));
        }
        if (COMPARISONS.contains(token(before).image)) {
            return comparedWith(token(neighbour(before, -1)));
        }
        return Operand.Use.ANY;
    }

    private static Operand.Use comparedWith(Token other) {
        if ((other.kind >= DECIMAL_LITERAL && other.kind <= FLOATING_POINT_LITERAL)
                || ARITHMETIC.contains(other.image)) {
            return Operand.Use.NUMBER;
        }
        return other.kind == TRUE || other.kind == FALSE ? Operand.Use.BOOLEAN : Operand.Use.ANY;
    }

    private boolean isInArithmetic() {
        return ARITHMETIC.contains(token(neighbour(at, -1)).image)
                || ARITHMETIC.contains(token(neighbour(at, 1)).image);
    }

    private boolean startsPredicate() {
        Token previous = token(at - 1);
        return at == 0
                || previous.kind == AND
                || previous.kind == OR
                || previous.kind == NOT
                || previous.image.equals("(");
    }

    /** The position of the next token in a direction that is no parenthesis. */
    private int neighbour(int from, int step) {
        int position = from + step;
        while (token(position).image.equals("(") || token(position).image.equals(")")) {
            position += step;
        }
        return position;
    }

    /** Beyond either end, the token that marks the end. */
    private Token token(int position) {
        return in.get(position < 0 || position >= in.size() ? in.size() - 1 : position);
    }
}
