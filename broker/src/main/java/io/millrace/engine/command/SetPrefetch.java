package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Limits unsettled deliveries; 0 for no limit. Answered by {@code Done}. */
public record SetPrefetch(int count, Scope scope) implements Command {
    /** Stored by position. */
    public enum Scope {
        /** One limit that all the session's consumers share. */
        SESSION,
        /** A limit for each consumer that starts from now on. */
        NEW_CONSUMERS,
        /**
         * The same, and for each running one too. If the session's very next command starts a consumer, the limit was
         * meant for that one, and the others get theirs back.
         */
        EACH_CONSUMER
    }

    @Override
    public Kind kind() {
        return Kind.SET_PREFETCH;
    }

    @Override
    public void write(Encoder out) {
        out.number(count).choice(scope);
    }

    static SetPrefetch read(Decoder in) {
        return new SetPrefetch(in.count(), in.choice(Scope.values()));
    }
}
