package io.millrace.message.selector;

import io.millrace.codec.MalformedException;
import io.millrace.message.Envelope;

/** A condition on a message's properties. The engine evaluates it, so its answer and its cost are the same on every JVM. */
public final class Selector {
    /** Of a consumer or a binding. */
    public static final String ARGUMENT = "x-selector";

    public static final int MAX_LENGTH = 4096;

    private final String text;
    private final Expression condition;
    private final int operators;

    Selector(String text, Expression condition, int operators) {
        this.text = text;
        this.condition = condition;
        this.operators = operators;
    }

    /** Throws a {@link MalformedException} whose text starts "invalid selector". */
    public static Selector parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw invalid("it is longer than " + MAX_LENGTH + " characters");
        }
        return Parser.parse(text);
    }

    public String text() {
        return text;
    }

    public boolean matches(Envelope envelope) {
        return matches(new Subject(envelope));
    }

    /** False also if the condition is unknown, or takes more steps than a subject allows. */
    public boolean matches(Subject subject) {
        subject.beginTest();
        subject.spend(operators);
        try {
            return Boolean.TRUE.equals(condition.valueIn(subject)) && !subject.isExhausted();
        } catch (MalformedException unreadableProperties) {
            return false;
        }
    }

    static MalformedException invalid(String fault) {
        return new MalformedException("invalid selector: " + fault);
    }
}
