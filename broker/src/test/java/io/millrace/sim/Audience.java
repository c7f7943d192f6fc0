package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Reply;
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
            unheardByClient.put(step.client(), unheard(connect.user().name()));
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

    /** A {@link Line} hears only of its own calls, and not of its connecting or of barriers. */
    void hearReply(String user, Reply reply) {
        if (!reply.equals(Reply.DONE)) {
            skipWhatSaysNothing(user);
            Heard due = unheard(user).peek();
            hear(
                    user,
                    new Effect.Answer(
                            due != null && due.effect() instanceof Effect.Answer answer ? answer.ticket() : 0, reply),
                    null);
        }
    }

    void requireAllRepliesHeardBy(String user) {
        skipWhatSaysNothing(user);
        requireAllHeardBy(user);
    }

    void requireAllHeardBy(String user) {
        check(
                unheard(user).isEmpty(),
                "an effect never reached its client",
                unheard(user).peek());
    }

    private void skipWhatSaysNothing(String user) {
        unheard(user)
                .removeIf(heard -> !(heard.effect() instanceof Effect.Answer answer)
                        || answer.reply().equals(Reply.DONE));
    }

    private ArrayDeque<Heard> unheard(String user) {
        return unheardByUser.computeIfAbsent(user, absent -> new ArrayDeque<>());
    }
}
