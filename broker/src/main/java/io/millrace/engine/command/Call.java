package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * A request that stands alone: it needs no session, and its refusal ends nothing. One {@code Answer} with the same ticket
 * follows, perhaps only in a later batch.
 */
public record Call(long ticket, Request<?> request) implements Command {
    private static final Request.Kind[] KINDS = Request.Kind.values();

    @Override
    public Kind kind() {
        return Kind.CALL;
    }

    @Override
    public void write(Encoder out) {
        request.write(out.number(ticket).choice(request.kind()));
    }

    static Call read(Decoder in) {
        return new Call(in.number(), Request.read(in.choice(KINDS), in));
    }
}
