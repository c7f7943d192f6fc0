package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import java.util.List;

/**
 * Deletes, moves or hastens some messages of a queue. It goes through them in order, and stops early when it has done a slice of
 * work or a destination is full. A message that a receiver has is left alone.
 *
 * @param queueId keeps the refs from meeting a later queue of the same name; or {@link #ANY_QUEUE}
 * @param destination only for a move
 * @param goesOn it is a later slice of a repair that the activity log has noted
 */
public record Repair(String queue, long queueId, Action action, String destination, List<Ref> refs, boolean goesOn)
        implements Request<Repair.Result> {
    public static final long ANY_QUEUE = 0;

    /** Stored by position. */
    public enum Action {
        DELETE,
        MOVE,
        /** Ends a delay or a back-off. */
        RETRY,
        /** Moves a dead letter back to where it came from. */
        REDRIVE
    }

    /**
     * What became of the first refs.
     *
     * @param unfit those to which the action does not apply
     * @param obstacle why it could not go on; empty if the rest can be asked for again
     */
    public record Result(int done, int inFlight, int gone, int unfit, String obstacle) implements Reply {
        /** How many of the first refs it has dealt with. */
        public int handled() {
            return done + inFlight + gone + unfit;
        }

        @Override
        public long fingerprint() {
            return 31 * (31 * (31L * done + inFlight) + gone) + unfit;
        }
    }

    @Override
    public Kind kind() {
        return Kind.REPAIR;
    }

    @Override
    public void write(Encoder out) {
        out.text(queue)
                .number(queueId)
                .choice(action)
                .text(destination)
                .list(refs, Ref::write)
                .flag(goesOn);
    }

    public static Repair read(Decoder in) {
        return new Repair(in.text(), in.number(), in.choice(Action.values()), in.text(), in.list(Ref::read), in.flag());
    }
}
