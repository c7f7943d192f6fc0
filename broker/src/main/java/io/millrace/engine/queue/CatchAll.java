package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.engine.core.Context;
import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The one queue of a virtual host, if it has one, that gets the messages that no other would take. */
final class CatchAll {
    static final String ARGUMENT = "x-catch-all";

    private static final String CAUSE_NOTE = Death.CATCH_HEADER;

    enum Cause {
        NO_ROUTE,
        /** Every queue that it was routed to was full. */
        FULL,
        /** A dead letter was routed only to queues in which it had died before. */
        CYCLE;

        String words() {
            return switch (this) {
                case NO_ROUTE -> "unroutable";
                case FULL -> "its queues were full";
                case CYCLE -> "it would have gone in a circle";
            };
        }
    }

    private @Nullable Queue queue;

    static boolean hasCaught(Envelope envelope) {
        return envelope.notes().get(CAUSE_NOTE) != null;
    }

    static Envelope withoutCause(Envelope envelope) {
        return envelope.withoutNote(CAUSE_NOTE);
    }

    @Nullable
    Queue queue() {
        return queue;
    }

    void requireVacant() {
        if (queue != null) {
            throw PRECONDITION_FAILED.because(
                    queue.describe() + " has " + ARGUMENT + " already, and only one queue may");
        }
    }

    void adopt(Queue catcher) {
        queue = catcher;
    }

    void forget(Queue deleted) {
        if (deleted.equals(queue)) {
            queue = null;
        }
    }

    /** Returns where it has put the message, or null. What has been here before is not taken again, or the queue could never be rid of it. */
    @Nullable
    Spot offer(Context context, Message message, Cause cause) {
        if (queue == null
                || hasCaught(message.envelope())
                || !queue.hasRoomForDeadLetter(message.body().size())) {
            return null;
        }
        Value word = Value.of(cause.name().toLowerCase(Locale.ROOT));
        return queue.append(new Entry(
                context.nowMillis(), new Message(message.envelope().withNote(CAUSE_NOTE, word), message.body())));
    }
}
