package io.millrace.faults;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** One publishing channel, and the fate of its messages, in a few bits for each. */
final class Source {
    private static final int NEVER = Integer.MAX_VALUE;

    /** What one queue did with the messages, by sequence number. */
    private static final class Fate {
        final BitSet deliveredAsFirst = new BitSet();

        /** An acknowledgement was sent, and may have taken effect. */
        final BitSet consumed = new BitSet();

        /** An acknowledgement is known to have taken effect. */
        final BitSet settled = new BitSet();
    }

    private final int number;
    private final int node;
    private final Violations violations;
    private final Map<String, Fate> fates = new LinkedHashMap<>();
    private final BitSet confirmed = new BitSet();
    private int sent;
    private int firstInIsolation = NEVER;

    Source(int number, int node, Route route, Violations violations) {
        this.number = number;
        this.node = node;
        this.violations = violations;
        route.queues().forEach(queue -> fates.put(queue, new Fate()));
    }

    int node() {
        return node;
    }

    /** To be called before the message is sent. */
    synchronized MessageId next() {
        return new MessageId(number, sent++);
    }

    synchronized void confirmed(int sequence) {
        confirmed.set(sequence);
        if (sequence >= firstInIsolation) {
            violations.add(Rule.CONFIRMED_IN_ISOLATION, describe(sequence));
        }
    }

    synchronized void isolate() {
        firstInIsolation = sent;
    }

    synchronized void reunite() {
        firstInIsolation = NEVER;
    }

    synchronized boolean wasSent(String queue, int sequence) {
        return fates.containsKey(queue) && sequence >= 0 && sequence < sent;
    }

    /** A redelivery may be noticed before the first delivery, so only two that claim to be first prove a double. */
    synchronized void deliveredAsFirst(String queue, int sequence) {
        setOnce(fates.get(queue).deliveredAsFirst, Rule.STORED_TWICE, queue, sequence);
    }

    synchronized void consumed(String queue, int sequence) {
        fates.get(queue).consumed.set(sequence);
    }

    synchronized void settled(String queue, int sequence) {
        setOnce(fates.get(queue).settled, Rule.DELIVERED_AFTER_ACK, queue, sequence);
    }

    synchronized boolean isSettled(String queue, int sequence) {
        return fates.get(queue).settled.get(sequence);
    }

    synchronized int confirmedCount() {
        return confirmed.cardinality();
    }

    synchronized boolean isDrained() {
        return fates.values().stream().allMatch(fate -> owed(fate).isEmpty());
    }

    synchronized void checkDrained() {
        fates.forEach((queue, fate) -> owed(fate).stream().forEach(sequence -> {
            boolean wasStored = confirmed.get(sequence) || fate.deliveredAsFirst.get(sequence);
            violations.add(wasStored ? Rule.LOST : Rule.TORN, describe(sequence) + " never left " + queue);
        }));
    }

    /** A queue owes what was confirmed, and what any queue of the route gave out. */
    private BitSet owed(Fate debtor) {
        BitSet owed = (BitSet) confirmed.clone();
        for (Fate fate : fates.values()) {
            owed.or(fate.deliveredAsFirst);
            owed.or(fate.consumed);
        }
        owed.andNot(debtor.consumed);
        return owed;
    }

    private void setOnce(BitSet bits, Rule rule, String queue, int sequence) {
        if (bits.get(sequence)) {
            violations.add(rule, describe(sequence) + " in " + queue);
        }
        bits.set(sequence);
    }

    private String describe(int sequence) {
        return new MessageId(number, sequence) + " (sent to node " + node + ")";
    }
}
