package io.millrace.message.selector;

import io.millrace.message.selector.Expression.Compare;
import io.millrace.message.selector.Expression.Compute;
import io.millrace.message.selector.Expression.Junction;
import io.millrace.message.selector.Expression.Literal;
import io.millrace.message.selector.Expression.Not;
import io.millrace.message.selector.Expression.Property;
import io.millrace.message.selector.Expression.Sort;
import io.millrace.message.selector.Expression.TextTest;
import io.millrace.message.selector.Tokens.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The grammar, from the loosest operator to the tightest. It refuses each misuse of a type that shows without a message. */
final class Parser {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_OPERATORS = 256;
    private static final Literal ZERO = new Literal(0L, Sort.NUMBER);

    private final Tokens in;
    private int depth;
    private int operators;

    private Parser(String text) {
        this.in = new Tokens(text);
    }

    static Selector parse(String text) {
        Parser parser = new Parser(text);
        Expression whole = parser.or();
        parser.in.take(Kind.END);
        return new Selector(text, parser.condition(whole), parser.operators);
    }

    private Expression or() {
        Expression left = and();
        while (operator("OR")) {
            left = new Junction(true, condition(left), condition(and()));
        }
        return left;
    }

    private Expression and() {
        Expression left = not();
        while (operator("AND")) {
            left = new Junction(false, condition(left), condition(not()));
        }
        return left;
    }

    private Expression not() {
        return operator("NOT") ? new Not(condition(nested(this::not))) : predicate();
    }

    private Expression predicate() {
        Expression left = sum();
        for (Comparison comparison : Comparison.values()) {
            if (operator(comparison.sign)) {
                return compare(comparison, left, sum());
            }
        }
        if (operator("IS")) {
            boolean negated = in.skip("NOT");
            in.expect("NULL");
            Expression isNull = new Expression.IsNull(as(Sort.TEXT, left));
            return negated ? new Not(isNull) : isNull;
        }
        boolean negated = in.skip("NOT");
        if (operator("BETWEEN")) {
            return between(left, negated);
        } else if (operator("IN")) {
            return member(name(left, "IN"), negated);
        } else if (operator("LIKE")) {
            return like(name(left, "LIKE"), negated);
        } else if (negated) {
            throw in.unexpected();
        }
        return left;
    }

    private Expression compare(Comparison comparison, Expression left, Expression right) {
        return comparison.needsOrder()
                ? new Compare(comparison, number(left, comparison.sign), number(right, comparison.sign))
                : new Compare(comparison, as(right.sort(), left), as(left.sort(), right));
    }

    /** The value is computed twice. That cannot multiply, since no number holds a condition. */
    private Expression between(Expression left, boolean negated) {
        Expression value = number(left, "BETWEEN");
        Expression low = number(sum(), "BETWEEN");
        in.expect("AND");
        Expression high = number(sum(), "BETWEEN");
        return new Junction(
                negated,
                new Compare(negated ? Comparison.LESS : Comparison.AT_LEAST, value, low),
                new Compare(negated ? Comparison.GREATER : Comparison.AT_MOST, value, high));
    }

    private Expression member(Expression name, boolean negated) {
        Set<String> members = new HashSet<>();
        in.expect("(");
        do {
            members.add(in.take(Kind.TEXT));
        } while (in.skip(","));
        in.expect(")");
        return new TextTest(name, (text, subject) -> members.contains(text), negated);
    }

    private Expression like(Expression name, boolean negated) {
        LikePattern pattern = LikePattern.of(in.take(Kind.TEXT), in.skip("ESCAPE") ? in.take(Kind.TEXT) : null);
        return new TextTest(as(Sort.TEXT, name), pattern::matches, negated);
    }

    private Expression sum() {
        return chain(this::product, Arithmetic.ADD, Arithmetic.SUBTRACT);
    }

    private Expression product() {
        return chain(this::signed, Arithmetic.MULTIPLY, Arithmetic.DIVIDE, Arithmetic.REMAINDER);
    }

    private Expression chain(Supplier<Expression> operand, Arithmetic... operations) {
        Expression left = operand.get();
        for (Arithmetic next = operation(operations); next != null; next = operation(operations)) {
            left = new Compute(next, number(left, next.sign), number(operand.get(), next.sign));
        }
        return left;
    }

    private Expression signed() {
        Arithmetic sign = operation(Arithmetic.ADD, Arithmetic.SUBTRACT);
        if (sign == null) {
            return primary();
        }
        // The least number is in range only with its sign.
        return in.isAt(Kind.WHOLE) ? whole(sign.sign) : new Compute(sign, ZERO, number(signed(), sign.sign));
    }

    private Expression primary() {
        if (in.skip("(")) {
            Expression inner = nested(this::or);
            in.expect(")");
            return inner;
        } else if (in.skip("TRUE")) {
            return new Literal(true, Sort.BOOLEAN);
        } else if (in.skip("FALSE")) {
            return new Literal(false, Sort.BOOLEAN);
        } else if (in.isAt(Kind.TEXT)) {
            return new Literal(in.take(Kind.TEXT), Sort.TEXT);
        } else if (in.isAt(Kind.WHOLE)) {
            return whole("");
        } else if (in.isAt(Kind.FRACTION)) {
            return fraction();
        }
        String name = in.take(Kind.NAME);
        if (in.isAt(Kind.TEXT) && (name.equalsIgnoreCase("XPATH") || name.equalsIgnoreCase("XQUERY"))) {
            throw Selector.invalid("XPATH and XQUERY are not supported");
        }
        return new Property(name, Sort.ANY);
    }

    private Expression whole(String sign) {
        String digits = in.take(Kind.WHOLE);
        try {
            return new Literal(Long.decode(sign + digits.replace("l", "").replace("L", "")), Sort.NUMBER);
        } catch (NumberFormatException e) {
            throw Selector.invalid("a whole number does not fit 64 bits, before the " + in.describeNext());
        }
    }

    private Expression fraction() {
        String digits = in.take(Kind.FRACTION);
        boolean isFloat = digits.endsWith("f") || digits.endsWith("F");
        double value = isFloat ? Float.parseFloat(digits) : Double.parseDouble(digits);
        if (Double.isInfinite(value)) {
            throw Selector.invalid("a number is too large, before the " + in.describeNext());
        }
        return new Literal(value, Sort.NUMBER);
    }

    private Expression nested(Supplier<Expression> part) {
        if (++depth > MAX_DEPTH) {
            throw Selector.invalid("it nests deeper than " + MAX_DEPTH);
        }
        Expression inner = part.get();
        depth--;
        return inner;
    }

    private @Nullable Arithmetic operation(Arithmetic... choices) {
        for (Arithmetic choice : choices) {
            if (operator(choice.sign)) {
                return choice;
            }
        }
        return null;
    }

    private boolean operator(String symbol) {
        boolean found = in.skip(symbol);
        if (found && ++operators > MAX_OPERATORS) {
            throw Selector.invalid("it has more than " + MAX_OPERATORS + " operators");
        }
        return found;
    }

    private Expression condition(Expression part) {
        if (part.sort() != Sort.BOOLEAN && part.sort() != Sort.ANY) {
            throw Selector.invalid("a value stands where a condition is needed, before the " + in.describeNext());
        }
        return as(Sort.BOOLEAN, part);
    }

    private Expression number(Expression part, String operator) {
        if (part.sort() != Sort.NUMBER && part.sort() != Sort.ANY) {
            throw Selector.invalid(operator + " needs numbers, before the " + in.describeNext());
        }
        return as(Sort.NUMBER, part);
    }

    private static Expression name(Expression part, String operator) {
        if (!(part instanceof Property)) {
            throw Selector.invalid(operator + " needs a name before it");
        }
        return part;
    }

    private static Expression as(Sort wanted, Expression part) {
        return part instanceof Property property ? new Property(property.name(), wanted) : part;
    }
}
