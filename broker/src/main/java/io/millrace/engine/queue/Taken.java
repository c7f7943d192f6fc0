package io.millrace.engine.queue;

import io.millrace.store.Entry;
import io.millrace.store.activity.Spot;

/**
 * A message that no longer waits, and that its log keeps until it is settled.
 *
 * @param deliveryCount how often it was returned, if its queue counts that
 * @param firstLentMillis 0 if it has not been lent before
 */
public record Taken(
        Ledger ledger, long offset, boolean redelivered, int deliveryCount, long firstLentMillis, Entry entry) {
    public Spot spot() {
        return ledger.spot(offset);
    }

    /** When it could first have gone. */
    public long readyMillis() {
        return ledger.dueMillis(entry);
    }
}
