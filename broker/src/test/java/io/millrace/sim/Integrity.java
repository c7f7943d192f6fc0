package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Format;
import io.millrace.message.Message;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** In every virtual host, a message that comes out is one that went in, byte for byte. */
final class Integrity implements Check {
    private final Map<Long, Message> published = new HashMap<>();

    /** Where the engine was asked to write a number into a body. */
    private final Map<Long, Integer> numberAt = new HashMap<>();

    @Override
    public void observe(Step step) {
        if (step.command() instanceof Publish publish) {
            remember(publish.message());
        } else if (step.command() instanceof Commit commit) {
            commit.publishes().forEach(publish -> remember(publish.message()));
        } else if (step.command() instanceof Call call && call.request() instanceof Enqueue enqueue) {
            enqueue.items().forEach(item -> remember(item.message()));
        } else if (step.command() instanceof Call call && call.request() instanceof Broadcast broadcast) {
            broadcast
                    .items()
                    .forEach(item -> item.forms().forEach(form -> {
                        remember(form.message());
                        numberAt.put(Messages.id(form.message()), form.numberAt());
                    }));
        } else if (step.command() instanceof Call call
                && call.request() instanceof AddSubscription request
                && request.greeting() != null) {
            remember(request.greeting());
        }
        for (Heard heard : step.effects()) {
            // What was a record is for ModelFeeds to judge.
            if (heard.effect() instanceof Effect.Carrier carrier
                    && carrier.message().envelope().format() != Format.NEUTRAL) {
                Envelope envelope = carrier.message().envelope();
                Message original = published.get(Messages.id(carrier.message()));
                check(original != null, "a message was invented", heard);
                check(
                        hasBodyOf(original, heard.body())
                                && Arrays.equals(
                                        envelope.properties(),
                                        original.envelope().properties())
                                && envelope.priority() == original.envelope().priority(),
                        "a message was corrupted",
                        heard);
            }
        }
    }

    private boolean hasBodyOf(Message original, byte[] body) {
        byte[] sent = ((Body.InMemory) original.body()).bytes();
        int from = numberAt.getOrDefault(Messages.id(original), Broadcast.Form.NO_NUMBER);
        if (from < 0 || from > sent.length - Broadcast.Form.NUMBER_DIGITS) {
            return Arrays.equals(body, sent);
        }
        return body.length == sent.length
                && IntStream.range(0, sent.length)
                        .allMatch(at -> (at >= from && at < from + Broadcast.Form.NUMBER_DIGITS)
                                ? Character.isDigit(body[at])
                                : body[at] == sent[at]);
    }

    private void remember(Message message) {
        published.put(Messages.id(message), message);
    }
}
