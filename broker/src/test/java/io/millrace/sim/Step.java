package io.millrace.sim;

import io.millrace.engine.command.Command;
import io.millrace.engine.effect.Effect;
import java.util.List;

/**
 * One durable command and all its effects.
 *
 * @param command null for the timers at the start of a batch
 */
record Step(long timeMillis, long client, int session, Command command, List<Heard> effects) {
    /** The effect of this type that the command's own session got first, or null. */
    <E extends Effect> E answer(Class<E> type) {
        for (Heard heard : effects) {
            if (heard.client() == client && heard.effect().session() == session && type.isInstance(heard.effect())) {
                return type.cast(heard.effect());
            }
        }
        return null;
    }
}
