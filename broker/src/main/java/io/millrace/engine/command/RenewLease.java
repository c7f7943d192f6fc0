package io.millrace.engine.command;

import io.millrace.codec.Encoder;

/** Starts a lease's timeout anew. Answered by {@code Done}, and refused if the lease has ended. */
public record RenewLease(long lease) implements Command {
    @Override
    public Kind kind() {
        return Kind.RENEW_LEASE;
    }

    @Override
    public void write(Encoder out) {
        out.signed(lease);
    }
}
