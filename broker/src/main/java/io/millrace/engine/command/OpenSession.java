package io.millrace.engine.command;

import io.millrace.codec.Encoder;

/**
 * Answered by {@code Done}.
 *
 * @param survivesRefusals a refusal then leaves the session open, and is answered by {@code Declined}. A lease that times
 * out then ends alone, and only by a timeout that its queue or consumer has set.
 */
public record OpenSession(boolean survivesRefusals) implements Command {
    public OpenSession() {
        this(false);
    }

    @Override
    public Kind kind() {
        return Kind.OPEN_SESSION;
    }

    @Override
    public void write(Encoder out) {
        out.flag(survivesRefusals);
    }
}
