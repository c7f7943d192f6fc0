package io.millrace.protocol.amqp10;

import io.millrace.node.Admission;
import io.millrace.node.Link;

/** Decides when one connection's next message may come in, and finds memory for those that come in several frames. */
final class Intake {
    private final Link link;
    private long partialBytes;
    private boolean progressed;
    private boolean blocked;

    Intake(Link link) {
        this.link = link;
    }

    /** After a no, a wake-up follows. */
    boolean admitsMessage() {
        Admission admission = link.admission();
        blocked = admission == Admission.LOW_ON_DISK || admission == Admission.LOW_ON_MEMORY;
        return admission == Admission.OPEN;
    }

    boolean isBlocked() {
        return blocked;
    }

    /** Returns false if the frame has to wait. */
    boolean reserve(long bytes) {
        // Waiting would keep it from reading the rest of the message for which it already holds memory.
        boolean urgent = partialBytes > 0;
        if (bytes > 0 && !link.reserve(bytes, urgent)) {
            if (urgent) {
                throw Condition.LIMIT_EXCEEDED.because("not enough memory for so many unfinished messages");
            }
            return false;
        }
        partialBytes += bytes;
        return true;
    }

    void release(long bytes) {
        partialBytes -= bytes;
        link.release(bytes);
    }

    void noteProgress() {
        progressed = true;
    }

    /** Whether an unfinished message holds memory that other clients may be waiting for. */
    boolean holdsPartialMessage() {
        return partialBytes > 0;
    }

    /** Whether such a message has grown since this was last asked. */
    boolean madeProgress() {
        boolean answer = progressed;
        progressed = false;
        return answer;
    }
}
