package io.millrace.engine.queue;

import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.Workforce;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A consumer, as its queue sees it. */
public interface Subscriber {
    int priority();

    /** Rises with each delivery to it. Among equal priorities, the lowest is served next. */
    long turn();

    boolean isExclusive();

    /** It waits for one delivery, so neither its coming nor its going decides the life of an auto-delete queue. */
    default boolean isPassing() {
        return false;
    }

    /** Null if it takes every message. */
    default @Nullable Selection selection() {
        return null;
    }

    /** After saying no, it must call {@link Queue#resume} when the answer may have changed. */
    boolean hasRoom();

    boolean holdsLeases();

    /** See {@link Holders}. */
    default IntStream groupSlots() {
        return IntStream.empty();
    }

    /** Returns false if it does not stay long enough to keep a group. */
    default boolean takeGroupSlot(int slot) {
        return false;
    }

    default Workforce workforce(long nowMillis) {
        return Workforce.NONE;
    }

    /** Null if it is no consumer in an operator's eyes. */
    default @Nullable ConsumerInfo summarise() {
        return null;
    }

    void deliver(Taken message);

    void onQueueDeleted();
}
