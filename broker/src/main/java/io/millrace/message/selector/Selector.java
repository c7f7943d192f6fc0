package io.millrace.message.selector;

import io.millrace.codec.MalformedException;
import io.millrace.message.Envelope;
import java.util.List;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.selector.filter.BooleanExpression;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.artemis.selector.strict.ParseException;
import org.apache.activemq.artemis.selector.strict.StrictParser;
import org.apache.activemq.artemis.selector.strict.TokenMgrError;
import org.jspecify.annotations.Nullable;

/** A condition on a message's properties. Artemis's parser reads and evaluates it, after {@link Rewriter} has made it safe. */
public final class Selector {
    /** Of a consumer or a binding. */
    public static final String ARGUMENT = "x-selector";

    public static final int MAX_LENGTH = 4096;

    private final String text;
    private final BooleanExpression condition;
    private final List<Operand> operands;

    private Selector(String text, BooleanExpression condition, List<Operand> operands) {
        this.text = text;
        this.condition = condition;
        this.operands = operands;
    }

    /** Throws a {@link MalformedException} whose text starts "invalid selector". */
    public static Selector parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw invalid("it is longer than " + MAX_LENGTH + " characters");
        }
        Rewriter rewriter;
        try {
            rewriter = new Rewriter(Tokens.of(text));
        } catch (TokenMgrError e) {
            throw invalid(e.getMessage());
        }
        StrictParser parser = new StrictParser(Tokens.replay(rewriter.tokens()));
        try {
            BooleanExpression condition = parser.JmsSelector();
            // The grammar stops quietly at what it cannot use.
            if (Tokens.isEnd(parser.getToken(1))) {
                return new Selector(text, condition, rewriter.operands());
            }
        } catch (ParseException e) {
            if (String.valueOf(e.getMessage()).startsWith("Expression will not result in a boolean")) {
                throw invalid("a value stands where a condition is needed");
            }
        } catch (RuntimeException e) {
            throw invalid("a value does not suit its operator, before " + Tokens.describe(parser.getToken(1)));
        }
        throw invalid("unexpected " + Tokens.describe(parser.getToken(1)));
    }

    public String text() {
        return text;
    }

    public boolean matches(Envelope envelope) {
        return matches(new Subject(envelope));
    }

    /** False also if the condition is unknown, mixes types that do not mix, or takes more steps than a subject allows. */
    public boolean matches(Subject subject) {
        subject.beginTest();
        try {
            return Boolean.TRUE.equals(condition.evaluate(new Operands(operands, subject))) && !subject.isExhausted();
        } catch (FilterException | RuntimeException e) {
            return false;
        }
    }

    static MalformedException invalid(@Nullable String fault) {
        return new MalformedException("invalid selector: " + fault);
    }

    /** What the evaluator takes for a message. Each name that it asks for is the position of an operand. */
    private record Operands(List<Operand> all, Subject subject) implements Filterable {
        @Override
        public @Nullable Object getProperty(SimpleString position) {
            return subject.isExhausted()
                    ? null
                    : all.get(Integer.parseInt(position.toString())).valueIn(subject);
        }

        @Override
        public <T> @Nullable T getBodyAs(Class<T> type) {
            return null;
        }

        @Override
        public @Nullable Object getLocalConnectionId() {
            return null;
        }
    }
}
