package io.millrace.faults;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one consuming channel saw. One thread uses it. */
final class Sink {
    private final History history;
    private final Violations violations;
    private final String queue;
    private final int node;
    private final Map<Integer, Integer> lastFirstBySource = new HashMap<>();
    private final List<MessageId> unprovenAcks = new ArrayList<>();

    /**
     * Deliveries of messages that were already settled. A frozen node may hand out a stale one as it wakes, so they
     * count only if this channel proves to be alive afterwards.
     */
    private final Set<MessageId> late = new HashSet<>();

    Sink(History history, Violations violations, String queue, int node) {
        this.history = history;
        this.violations = violations;
        this.queue = queue;
        this.node = node;
    }

    /** Returns the id, unless the message is corrupted or invented. */
    Optional<MessageId> delivered(byte[] body, boolean redelivered) {
        Optional<MessageId> parsed = MessageId.of(body);
        if (parsed.isEmpty()) {
            report(Rule.CORRUPTED, "a body of " + body.length + " bytes");
            return Optional.empty();
        }
        MessageId id = parsed.get();
        Source source = history.source(id);
        if (source == null || !source.wasSent(queue, id.sequence())) {
            report(Rule.INVENTED, id.toString());
            return Optional.empty();
        }
        if (!redelivered) {
            source.deliveredAsFirst(queue, id.sequence());
            checkOrder(id);
        }
        if (source.isSettled(queue, id.sequence())) {
            late.add(id);
        }
        return parsed;
    }

    /** To be called before the acknowledgement is sent. */
    void acknowledged(MessageId id) {
        history.source(id).consumed(queue, id.sequence());
        if (!late.contains(id)) {
            unprovenAcks.add(id);
        }
    }

    /** A synchronous call has returned: the channel was alive until now, and its acknowledgements took effect. */
    void provedAlive() {
        late.forEach(id -> report(Rule.DELIVERED_AFTER_ACK, id.toString()));
        late.clear();
        unprovenAcks.forEach(id -> history.source(id).settled(queue, id.sequence()));
        unprovenAcks.clear();
    }

    private void checkOrder(MessageId id) {
        Integer last = lastFirstBySource.put(id.source(), id.sequence());
        if (last != null && last > id.sequence()) {
            report(Rule.OUT_OF_ORDER, id + " after message " + last);
        }
    }

    private void report(Rule rule, String what) {
        violations.add(rule, what + " came from " + queue + " on node " + node);
    }
}
