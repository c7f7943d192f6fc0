package io.millrace.node.browse;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueContents;
import io.millrace.engine.view.StreamView;
import io.millrace.message.Excerpt;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A queue or a stream, as a walk needs it. Its methods run on the engine's thread, and it keeps nothing of the engine's. */
interface Shelf {
    /** Tells it from every other that has had its name. */
    long id();

    /** All of its lanes, in order, as they are now. */
    List<Stretch> stretches(HostView host);

    /** How many messages it has there. A stream counts its offsets. */
    long count(HostView host, Stretch stretch);

    /** Holds the start of a stretch for another thread to read. */
    Armful take(HostView host, Stretch stretch);

    /** Messages in the order of their offsets, for one thread. It must close their excerpt. */
    interface Armful {
        Excerpt excerpt();

        /** Null at the end. Its body may be on the disk. */
        @Nullable
        Sighting next();

        /** The offset up to which it has given all. */
        long reached();
    }

    /**
     * The queue or stream of this name.
     *
     * @param sinceMillis lets a stream skip what is older
     */
    static Shelf of(HostView host, String name, Set<MessageState> states, long sinceMillis) {
        StreamView stream = host.stream(StreamRef.named(name));
        if (stream != null) {
            return new StreamShelf(name, stream.id(), states.contains(MessageState.READY), sinceMillis);
        }
        QueueContents queue = host.contents(name);
        if (queue == null) {
            throw Refusal.Reason.NOT_FOUND.because("no queue or stream '" + name + "'");
        }
        return new QueueShelf(name, queue.id(), states);
    }
}
