package io.millrace.node;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Submission;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What nodes say to each other beside the journal. A later release may add kinds, and fields at the end of each. */
sealed interface PeerMessage {
    /** Sent by position. */
    enum Kind {
        PULSE,
        FORWARD,
        FETCH,
        FETCHED
    }

    /**
     * How a node is, as it tells every other a few times a second.
     *
     * @param index the last batch that it has applied, or 0 while it fetches a checkpoint
     * @param attends whether it has an incarnation, or is registering one
     * @param hearsYou whether it has lately heard from the node that it sends this to
     * @param diskPercent its free disk against its reserve
     */
    record Pulse(
            long index,
            boolean attends,
            boolean ready,
            boolean hasClients,
            boolean votes,
            boolean fetching,
            boolean hearsYou,
            int diskPercent,
            int featureLevel)
            implements PeerMessage {
        @Override
        public ByteBuffer encode() {
            return start(Kind.PULSE, 0)
                    .number(index)
                    .flag(attends)
                    .flag(ready)
                    .flag(hasClients)
                    .flag(votes)
                    .flag(fetching)
                    .flag(hearsYou)
                    .number(diskPercent)
                    .number(featureLevel)
                    .view();
        }

        Pulse to(boolean heard) {
            return new Pulse(index, attends, ready, hasClients, votes, fetching, heard, diskPercent, featureLevel);
        }
    }

    /**
     * Commands for the leader to propose.
     *
     * @param bytes about what they take when encoded, or more
     */
    record Forward(Submission submission, int bytes) implements PeerMessage {
        @Override
        public ByteBuffer encode() {
            Encoder out = start(Kind.FORWARD, bytes);
            submission.write(out);
            return out.view();
        }
    }

    /**
     * A request to a peer's export of its checkpoint. The first of an attempt makes the peer open one.
     *
     * @param atLeast the index that the checkpoint must have reached
     * @param step counts the requests of the attempt
     */
    record Fetch(long attempt, long step, long atLeast, byte[] request) implements PeerMessage {
        @Override
        public ByteBuffer encode() {
            return start(Kind.FETCH, request.length)
                    .number(attempt)
                    .number(step)
                    .number(atLeast)
                    .bytes(request)
                    .view();
        }
    }

    /** The answer is empty if the peer cannot serve the attempt. */
    record Fetched(long attempt, long step, byte[] answer) implements PeerMessage {
        @Override
        public ByteBuffer encode() {
            return start(Kind.FETCHED, answer.length)
                    .number(attempt)
                    .number(step)
                    .bytes(answer)
                    .view();
        }
    }

    ByteBuffer encode();

    /** Returns null for a kind that this release does not know. */
    static @Nullable PeerMessage decode(ByteBuffer bytes) {
        Decoder in = new Decoder(bytes);
        Kind[] kinds = Kind.values();
        int kind = in.count();
        if (kind >= kinds.length) {
            return null;
        }
        return switch (kinds[kind]) {
            case PULSE ->
                new Pulse(
                        in.number(),
                        in.flag(),
                        in.flag(),
                        in.flag(),
                        in.flag(),
                        in.flag(),
                        in.flag(),
                        in.count(),
                        in.count());
            case FORWARD -> new Forward(Submission.read(in), bytes.remaining());
            case FETCH -> new Fetch(in.number(), in.number(), in.number(), in.bytes());
            case FETCHED -> new Fetched(in.number(), in.number(), in.bytes());
        };
    }

    private static Encoder start(Kind kind, int bytes) {
        return new Encoder(64 + bytes).choice(kind);
    }
}
