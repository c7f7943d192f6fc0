package io.millrace.engine.command.policy;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;
import java.util.Locale;

/**
 * Arguments for whatever has a matching name.
 *
 * @param definition by the names of the arguments, without their {@code x-}
 */
public record Policy(String pattern, Scope scope, long priority, Fields definition) {
    /** Stored by position. */
    public enum Scope {
        ALL,
        EXCHANGES,
        /** With the streams. */
        QUEUES,
        CLASSIC_QUEUES,
        QUORUM_QUEUES,
        STREAMS;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean includes(Scope narrower) {
            return this == ALL || this == narrower || (this == QUEUES && narrower != EXCHANGES);
        }
    }

    public void write(Encoder out) {
        definition.write(out.text(pattern).choice(scope).signed(priority));
    }

    public static Policy read(Decoder in) {
        return new Policy(in.text(), in.choice(Scope.values()), in.signed(), Fields.read(in));
    }
}
