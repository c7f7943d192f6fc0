package io.millrace.engine.view;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.message.Excerpt;
import io.millrace.message.Message;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The messages of one queue. Looking changes nothing. */
public interface QueueContents {
    /** Tells it from every other queue that has had its name. */
    long id();

    /** One for each priority in use, the highest first, and then one for the dead letters that it keeps. */
    List<? extends Lane> lanes();

    /** What has arrived since a cursor that this gave; nothing for an empty one. With nothing new, the watch is joined. */
    Arrivals arrivals(String cursor, @Nullable Watch watch);

    interface Lane {
        int number();

        /** The offset that its next message gets. */
        long end();

        /** No dead letter lies at this offset or after it. */
        long deadLetterEnd();

        long count(Set<MessageState> states, long from, long to);

        /** Some of the first in this range and these states. It may find none, and still have come further. */
        Handful pick(Set<MessageState> states, long from, long to, int maxCount);
    }

    /**
     * Some messages of a lane.
     *
     * @param excerpt has a message for each standing; the next handful starts at its end
     */
    record Handful(List<Standing> standings, Excerpt excerpt) {}

    /**
     * What the ledger knows of one message.
     *
     * @param returns 0 while a session has it, since its lease then keeps the count
     * @param dueMillis when its loan or back-off ends; 0 if it has neither, and is held by its own delay at most
     * @param error what was attached to it, or empty
     */
    record Standing(MessageState state, int returns, long dueMillis, String error) {}

    /**
     * The latest messages to arrive.
     *
     * @param missed those that have arrived too, and are forgotten
     */
    record Arrivals(List<Arrival> latest, String cursor, long missed) {}

    /**
     * One of them.
     *
     * @param message with the start of its body in memory, or else with all of it in a file that may be gone by now
     */
    record Arrival(Ref ref, long timeMillis, Message message, int bodySize) {
        public static final int MAX_BODY_BYTES = 4_096;
    }
}
