package io.millrace.engine.queue;

import io.millrace.engine.stream.Feed;

/** How many messages a queue holds, by their state. */
public record Stock(Queue queue, Levels levels) {
    /** The messages that wait, for a consumer or for their turn in a group. Those that are out or delayed do not count. */
    public long waiting() {
        return levels.sum(Ledger::length);
    }

    /** The same, with those that are on their way back from a lease, and those that it has yet to take from its stream. */
    public long backlog() {
        Feed feed = queue.feed();
        return waiting() + queue.returns().underWay() + (feed == null ? 0 : feed.backlog());
    }

    public long delayed() {
        return levels.sum(Ledger::delayed);
    }

    /** Those that no other queue has taken yet. */
    public long keptDeadLetters() {
        return queue.deadLetters().keptCount();
    }

    /** Those on a lease or lent. */
    public long out() {
        return levels.sum(Ledger::out) - queue.returns().underWay();
    }

    /** Those that wait behind another of their group, and whose delay is not over either. */
    long delayedBehind() {
        return levels.sum(ledger -> ledger.lines().delayedBehind());
    }

    /** Of those that wait. */
    long bytes() {
        return levels.sum(Ledger::bytes);
    }
}
