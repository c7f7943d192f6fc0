package io.millrace.engine.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.core.Restored;
import org.jspecify.annotations.Nullable;

/**
 * A call that is yet to be answered. Its member keeps its place even if the client has left.
 *
 * @param asker null if it left before a restart
 */
record Waiter(@Nullable Asker asker, long ticket) {
    private static final long NO_ASKER = -1;

    void answer(Reply reply) {
        if (asker != null && !asker.isDeleted()) {
            asker.answer(ticket, reply);
        }
    }

    void write(Encoder out) {
        out.signed(asker == null ? NO_ASKER : asker.id()).number(ticket);
    }

    static Waiter read(Decoder in, Restored restored) {
        return new Waiter(restored.find(Asker.class, in.signed()), in.number());
    }
}
