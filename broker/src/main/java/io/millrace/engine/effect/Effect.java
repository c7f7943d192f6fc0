package io.millrace.engine.effect;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.message.Message;
import org.jspecify.annotations.Nullable;

/** Something for one session to hear, or under {@link Parcel#NO_SESSION} for its client. */
public sealed interface Effect {
    int session();

    /** A number that differs when two engines disagree. It leaves out wording, which a release may improve. */
    long fingerprint();

    /** Answers a request that has nothing more to say. */
    record Done(int session) implements Effect {
        @Override
        public long fingerprint() {
            return 1;
        }
    }

    /** The session has ended for this reason, and its later commands are ignored. Without a cause, it timed out. */
    record Refused(int session, Refusal refusal, Command.@Nullable Kind cause) implements Effect {
        @Override
        public long fingerprint() {
            return 2 + 31 * refusal.fingerprint();
        }
    }

    /** A session that survives refusals has had one. It stands in for the answer to that command. */
    record Declined(int session, Refusal refusal, Command.Kind cause) implements Effect {
        @Override
        public long fingerprint() {
            return 20 + 31 * refusal.fingerprint();
        }
    }

    /**
     * Answers a {@code ReviewCredit}.
     *
     * @param available the messages that wait in the consumer's queue
     * @param moreToCome deliveries are held up only by the client's window or by the engine's own work
     */
    record Credit(int session, long available, boolean moreToCome) implements Effect {
        @Override
        public long fingerprint() {
            return 21 + 31 * (2 * available + (moreToCome ? 1 : 0));
        }
    }

    record SessionClosed(int session) implements Effect {
        @Override
        public long fingerprint() {
            return 3;
        }
    }

    /** The client's last effect. */
    record Disconnected(int session) implements Effect {
        @Override
        public long fingerprint() {
            return 4;
        }
    }

    /** The engine has put the client out. A front end does not get it, but finds that its link is lost. */
    record Ended(String reason) implements Effect {
        @Override
        public int session() {
            return Parcel.NO_SESSION;
        }

        @Override
        public long fingerprint() {
            return 40;
        }
    }

    record QueueStatus(int session, String name, long messages, int consumers) implements Effect {
        @Override
        public long fingerprint() {
            return 5 + 31 * (messages + 31L * consumers);
        }
    }

    record Count(int session, long messages) implements Effect {
        @Override
        public long fingerprint() {
            return 6 + 31 * messages;
        }
    }

    /** This many of the session's oldest unanswered publishes are safe in every queue that they were routed to. */
    record Accepted(int session, int count) implements Effect {
        @Override
        public long fingerprint() {
            return 7 + 31L * count;
        }
    }

    /** A full queue refused the session's oldest unanswered publish. Other queues may have taken it. */
    record Rejected(int session) implements Effect {
        @Override
        public long fingerprint() {
            return 8;
        }
    }

    record Empty(int session) implements Effect {
        @Override
        public long fingerprint() {
            return 9;
        }
    }

    /** The consumer's queue is gone. */
    record ConsumerCancelled(int session, String tag) implements Effect {
        @Override
        public long fingerprint() {
            return 10 + 31L * tag.hashCode();
        }
    }

    /** Answers a {@code Call}. */
    record Answer(long ticket, Reply reply) implements Effect {
        @Override
        public int session() {
            return Parcel.NO_SESSION;
        }

        @Override
        public long fingerprint() {
            return 13 + 31 * (ticket + 31 * reply.fingerprint());
        }
    }

    /** An effect that carries a message. */
    sealed interface Carrier extends Effect {
        Message message();
    }

    /** A message that belongs to the answer with this ticket, which follows. */
    record Enclosure(long ticket, Message message) implements Carrier {
        @Override
        public int session() {
            return Parcel.NO_SESSION;
        }

        @Override
        public long fingerprint() {
            return 14 + 31 * (ticket + 31L * message.weight());
        }
    }

    /** No queue was bound to take it. It comes before the publish's confirm. */
    record Returned(int session, Message message) implements Carrier {
        @Override
        public long fingerprint() {
            return 11 + 31L * message.weight();
        }
    }

    /**
     * A message from a queue.
     *
     * @param consumerTag null in answer to a {@code Get}
     * @param lease counts the session's deliveries from 1, those settled on sending too
     * @param deliveryCount how often it was returned before, if its queue counts that
     * @param remaining the messages that still wait in the queue
     */
    record Delivery(
            int session,
            @Nullable String consumerTag,
            long lease,
            long offset,
            boolean redelivered,
            int deliveryCount,
            long remaining,
            Message message)
            implements Carrier {
        public Delivery with(Message other) {
            return new Delivery(session, consumerTag, lease, offset, redelivered, deliveryCount, remaining, other);
        }

        @Override
        public long fingerprint() {
            long history = 2L * deliveryCount + (redelivered ? 1 : 0);
            return 12 + 31 * (lease + 31 * (offset + 31 * (history + 31 * (remaining + 31L * message.weight()))));
        }
    }
}
