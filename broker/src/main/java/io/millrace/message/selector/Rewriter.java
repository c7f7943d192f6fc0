package io.millrace.message.selector;

import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.AND;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.BETWEEN;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.DECIMAL_LITERAL;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.EOF;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.ESCAPE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.FALSE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.FLOATING_POINT_LITERAL;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.ID;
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
 * {@code NOT} in parentheses, since the library would read {@code NOT a = 1} as {@code (NOT a) = 1}.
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
                out.add(Tokens.standIn(ID, String.valueOf(operands.size()), token));
                operands.add(operand(Tokens.unquote(token)));
                return;
            }
            case NOT -> {
                if (startsPredicate()) {
                    out.add(token);
                    out.add(Tokens.symbol("(", token));
                    scope.openNots++;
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
            case AND, OR, EOF -> {
                if (!scope.awaitsUpperBound) {
                    endPredicate(scope, token);
                }
                scope.awaitsUpperBound = false;
            }
            default -> followParentheses(token, scope);
        }
        out.add(token);
    }

    private void followParentheses(Token token, Scope scope) {
        if (token.image.equals("(")) {
            scopes.push(new Scope());
            descend();
        } else if (token.image.equals(")") && scopes.size() > 1) {
            endPredicate(scopes.pop(), token);
            depth--;
            scopes.getFirst().predicateHasBetween |= scope.hasBetween;
            scopes.getFirst().hasBetween |= scope.hasBetween;
        }
    }

    private void endPredicate(Scope scope, Token token) {
        for (; scope.openNots > 0; scope.openNots--) {
            out.add(Tokens.symbol(")", token));
            depth--;
        }
        scope.predicateHasBetween = false;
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
