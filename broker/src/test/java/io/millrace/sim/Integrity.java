package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Format;
import io.millrace.message.Message;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** In every virtual host, a message that comes out is one that went in, byte for byte. */
final class Integrity implements Check {
    private final Map<Long, Message> published = new HashMap<>();

    @Override
    public void observe(Step step) {
        if (step.command() instanceof Publish publish) {
            remember(publish.message());
        } else if (step.command() instanceof Commit commit) {
            commit.publishes().forEach(publish -> remember(publish.message()));
        } else if (step.command() instanceof Call call && call.request() instanceof Enqueue enqueue) {
            enqueue.items().forEach(item -> remember(item.message()));
        }
        for (Heard heard : step.effects()) {
            // What was a record is for ModelFeeds to judge.
            if (heard.effect() instanceof Effect.Carrier carrier
                    && carrier.message().envelope().format() != Format.NEUTRAL) {
                Envelope envelope = carrier.message().envelope();
                Message original = published.get(Messages.id(carrier.message()));
                check(original != null, "a message was invented", heard);
                check(
                        Arrays.equals(heard.body(), ((Body.InMemory) original.body()).bytes())
                                && Arrays.equals(
                                        envelope.properties(),
                                        original.envelope().properties())
                                && envelope.priority() == original.envelope().priority(),
                        "a message was corrupted",
                        heard);
            }
        }
    }

    private void remember(Message message) {
        published.put(Messages.id(message), message);
    }
}
