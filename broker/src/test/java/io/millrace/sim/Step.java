package io.millrace.sim;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Retire;
import io.millrace.engine.effect.Effect;
import java.util.List;

/**
 * One durable command and all its effects.
 *
 * @param node where the command comes from
 * @param command null for the timers at the start of a batch
 */
record Step(long timeMillis, int node, long client, int session, Command command, List<Heard> effects) {
    /** Whether it ends all the clients of its node. */
    boolean endsClients() {
        return command instanceof Register || command instanceof Retire;
    }

    /** The effect of this type that the command's own session got first, or null. */
    <E extends Effect> E answer(Class<E> type) {
        for (Heard heard : effects) {
            if (heard.client() == client && heard.effect().session() == session && type.isInstance(heard.effect())) {
                return type.cast(heard.effect());
            }
        }
        return null;
    }

    static boolean isRefusal(Reply reply, Refusal.Reason... reasons) {
        return reply instanceof Refusal refusal && List.of(reasons).contains(refusal.reason());
    }
}
