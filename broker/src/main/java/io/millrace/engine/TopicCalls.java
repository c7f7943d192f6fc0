package io.millrace.engine;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.Held;
import io.millrace.engine.command.topic.Postpone;
import io.millrace.engine.session.Client;
import io.millrace.engine.session.Session;
import io.millrace.engine.topic.Topics;

/** Carries out the requests that end a session's lease on a message from a mailbox. */
final class TopicCalls {
    private static final int FULL_QUEUE_PAUSE_MILLIS = 1_000;
    private static final int MAX_DOUBLINGS = 8;

    private TopicCalls() {}

    static Reply broadcast(Client client, Broadcast request) {
        Topics topics = client.host().topics();
        Held source = request.source();
        if (source == null) {
            return topics.publish(request.topic(), request.items(), client.describe());
        }
        Session session = holder(client, source);
        Broadcast.Result result = topics.publish(request.topic(), request.items(), client.describe());
        if (result.fates().stream().allMatch(fate -> fate.obstacle() == null)) {
            session.settle(new Settle(source.lease(), false, Outcome.ACCEPT, false));
        } else {
            // Each try writes the message to the journal again, so a backlog must not come round every second.
            int doublings = Math.min(session.returnsOf(source.lease()), MAX_DOUBLINGS);
            session.postpone(source.lease(), (long) FULL_QUEUE_PAUSE_MILLIS << doublings);
        }
        return result;
    }

    static Reply postpone(Client client, Postpone request) {
        holder(client, request.message()).postpone(request.message().lease(), request.delayMillis());
        return Reply.DONE;
    }

    private static Session holder(Client client, Held message) {
        Session session = client.session(message.session());
        if (session == null || !session.holds(message.lease())) {
            throw Refusal.Reason.NOT_LOCKED.because("the client does not hold that message");
        }
        return session;
    }
}
