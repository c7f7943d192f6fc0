package io.millrace.node.browse;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.QueueContents;
import io.millrace.message.Excerpt;
import io.millrace.message.Message;
import io.millrace.message.Placed;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

record QueueShelf(String name, long id, Set<MessageState> states) implements Shelf {
    private static final int MAX_PER_ARMFUL = 256;

    @Override
    public List<Stretch> stretches(HostView host) {
        return contents(host).lanes().stream()
                .map(lane -> new Stretch(lane.number(), 0, lane.end()))
                .toList();
    }

    @Override
    public long count(HostView host, Stretch stretch) {
        return lane(host, stretch).count(states, stretch.from(), stretch.to());
    }

    @Override
    public Armful take(HostView host, Stretch stretch) {
        return new Picked(stretch, lane(host, stretch).pick(states, stretch.from(), stretch.to(), MAX_PER_ARMFUL));
    }

    /** The part of a stretch in which there may be dead letters. */
    Stretch withDeadLetters(HostView host, Stretch stretch) {
        return stretch.endingAt(lane(host, stretch).deadLetterEnd());
    }

    private QueueContents contents(HostView host) {
        QueueContents queue = host.contents(name);
        if (queue == null || queue.id() != id) {
            throw Refusal.Reason.NOT_FOUND.because("queue '" + name + "' was deleted meanwhile");
        }
        return queue;
    }

    private QueueContents.Lane lane(HostView host, Stretch stretch) {
        return contents(host).lanes().stream()
                .filter(lane -> lane.number() == stretch.lane())
                .findFirst()
                .orElseThrow();
    }

    private static final class Picked implements Armful {
        private final int lane;
        private final Excerpt excerpt;
        private final Iterator<QueueContents.Standing> standings;
        private long reached;

        Picked(Stretch stretch, QueueContents.Handful handful) {
            this.lane = stretch.lane();
            this.excerpt = handful.excerpt();
            this.standings = handful.standings().iterator();
            this.reached = standings.hasNext() ? stretch.from() : excerpt.end();
        }

        @Override
        public Excerpt excerpt() {
            return excerpt;
        }

        @Override
        public @Nullable Sighting next() {
            Placed placed = excerpt.next();
            if (placed == null) {
                return null;
            }
            QueueContents.Standing standing = standings.next();
            reached = standings.hasNext() ? placed.end() : excerpt.end();
            Message message = placed.message();
            long dueMillis = standing.state() == MessageState.DELAYED && standing.dueMillis() == 0
                    ? placed.timeMillis() + message.envelope().delay().lengthAt(placed.timeMillis())
                    : standing.dueMillis();
            return new Sighting(
                    new Ref(lane, placed.offset()),
                    standing.state(),
                    placed.timeMillis(),
                    message,
                    message.body().size(),
                    standing.returns(),
                    dueMillis,
                    standing.error());
        }

        @Override
        public long reached() {
            return reached;
        }
    }
}
