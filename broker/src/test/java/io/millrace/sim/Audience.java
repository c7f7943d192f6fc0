package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Connect;
import io.millrace.engine.effect.Effect;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** Holds what clients really hear against the durable history. Each client has a user name of its own. */
final class Audience implements Check {
    private final Map<String, ArrayDeque<Heard>> unheardByUser = new HashMap<>();
    private final Map<Long, ArrayDeque<Heard>> unheardByClient = new HashMap<>();

    @Override
    public void observe(Step step) {
        if (step.command() instanceof Connect connect) {
            unheardByClient.put(step.client(), unheard(connect.user()));
        }
        step.effects().forEach(heard -> unheardByClient.get(heard.client()).add(heard));
    }

    void hear(String user, Effect effect, byte[] body) {
        if (effect instanceof Effect.Accepted run && run.count() > 1) {
            for (int i = 0; i < run.count(); i++) {
                hear(user, new Effect.Accepted(run.session(), 1), null);
            }
            return;
        }
        Heard due = unheard(user).poll();
        check(due != null, "a client heard of something that is not synced", user, effect);
        check(due.saysTheSameAs(new Heard(due.client(), effect, body)), "a client misheard", due, effect);
    }

    void requireAllHeardBy(String user) {
        check(
                unheard(user).isEmpty(),
                "an effect never reached its client",
                unheard(user).peek());
    }

    private ArrayDeque<Heard> unheard(String user) {
        return unheardByUser.computeIfAbsent(user, absent -> new ArrayDeque<>());
    }
}
