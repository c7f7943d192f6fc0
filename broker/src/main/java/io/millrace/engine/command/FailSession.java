package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a request at the door, but in order with the session's earlier effects.
 *
 * @param cause as in the effect that follows. If it is another command, the session fares as if the engine had refused that.
 */
public record FailSession(Refusal refusal, @Nullable Kind cause) implements Command {
    public FailSession(Refusal refusal) {
        this(refusal, Kind.FAIL_SESSION);
    }

    @Override
    public Kind kind() {
        return Kind.FAIL_SESSION;
    }

    @Override
    public void write(Encoder out) {
        refusal.write(out);
        out.flag(cause != null);
        if (cause != null) {
            out.choice(cause);
        }
    }

    static FailSession read(Decoder in) {
        return new FailSession(Refusal.read(in), in.flag() ? in.choice(Kind.values()) : null);
    }
}
