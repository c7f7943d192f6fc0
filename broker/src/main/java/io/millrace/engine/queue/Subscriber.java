package io.millrace.engine.queue;

/** A consumer, as its queue sees it. */
public interface Subscriber {
    int priority();

    /** Rises with each delivery to it. Among equal priorities, the lowest is served next. */
    long turn();

    boolean isExclusive();

    /** After saying no, it must call {@link Queue#resume} when the answer may have changed. */
    boolean hasRoom();

    boolean holdsLeases();

    void deliver(Taken message);

    void onQueueDeleted();
}
