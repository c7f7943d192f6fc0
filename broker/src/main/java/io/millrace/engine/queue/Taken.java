package io.millrace.engine.queue;

import io.millrace.store.Entry;

/**
 * A message that no longer waits, and that its log keeps until it is settled.
 *
 * @param deliveryCount how often it was returned, if its queue counts that
 */
public record Taken(Ledger ledger, long offset, boolean redelivered, int deliveryCount, Entry entry) {}
