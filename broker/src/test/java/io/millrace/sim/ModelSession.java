package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A session's consumers and leases. */
final class ModelSession {
    /** What the sessions of one client share. */
    static final class Connection {
        final Map<Integer, ModelSession> sessions = new LinkedHashMap<>();
        final int node;
        long windowBytes;

        Connection(int node) {
            this.node = node;
        }
    }

    final class Consumer {
        private final Consume request;
        private final ModelQueue queue;
        private int prefetch = consumerPrefetch;
        private int previousPrefetch;
        private int held;

        private Consumer(Consume request, ModelQueue queue) {
            this.request = request;
            this.queue = queue;
        }

        long priority() {
            return number("x-priority", 0);
        }

        boolean isSelective() {
            return request.arguments().get(Selector.ARGUMENT) != null;
        }

        boolean wants(Message message) {
            return NaiveSelector.admits(request.arguments(), message.envelope());
        }

        boolean holdsLeases() {
            return held > 0;
        }

        boolean hasRoom() {
            return connection.windowBytes > 0
                    && (prefetch == 0 || held < prefetch)
                    && (sharedPrefetch == 0 || pushed < sharedPrefetch);
        }

        private long number(String argument, long otherwise) {
            return request.arguments().get(argument) instanceof Value.Scalar scalar ? scalar.bits() : otherwise;
        }
    }

    private record Lease(ModelQueue queue, ModelCopy copy, Consumer consumer, long deadline) {}

    private final Connection connection;
    private final long leaseTimeoutMillis;
    private final Map<String, Consumer> consumers = new LinkedHashMap<>();
    private final TreeMap<Long, Lease> leases = new TreeMap<>();
    private final Map<Long, Outcome> staged = new LinkedHashMap<>();
    private long lastLease;
    private int pushed;
    private int sharedPrefetch;
    private int consumerPrefetch;
    private Command previous;

    ModelSession(Connection connection, long leaseTimeoutMillis) {
        this.connection = connection;
        this.leaseTimeoutMillis = leaseTimeoutMillis;
    }

    void note(Command command) {
        if (command instanceof Consume
                && previous instanceof SetPrefetch last
                && last.scope() == SetPrefetch.Scope.EACH_CONSUMER) {
            consumers.values().forEach(consumer -> consumer.prefetch = consumer.previousPrefetch);
        }
        previous = command;
    }

    void setPrefetch(SetPrefetch request) {
        if (request.scope() == SetPrefetch.Scope.SESSION) {
            sharedPrefetch = request.count();
        } else {
            consumerPrefetch = request.count();
        }
        if (request.scope() == SetPrefetch.Scope.EACH_CONSUMER) {
            for (Consumer consumer : consumers.values()) {
                consumer.previousPrefetch = consumer.prefetch;
                consumer.prefetch = request.count();
            }
        }
    }

    void consume(Consume request, ModelQueue queue) {
        Consumer consumer = new Consumer(request, queue);
        consumers.put(request.tag(), consumer);
        queue.consumers().add(consumer);
    }

    void cancel(String tag, boolean lostByBroker, long now) {
        Consumer consumer = consumers.remove(tag);
        if (consumer != null && !consumer.queue.isDeleted()) {
            consumer.queue.unsubscribe(consumer, lostByBroker, now);
        }
    }

    /** Takes a delivery to a consumer, and returns its queue. */
    ModelQueue push(Effect.Delivery delivery, long now) {
        Consumer consumer = consumers.get(delivery.consumerTag());
        check(consumer != null, "a delivery went to no consumer", delivery);
        check(
                consumer.queue.entitled(delivery.message()).contains(consumer),
                "a consumer was served out of turn or room",
                delivery);
        receive(delivery, consumer.queue, consumer, consumer.request.settleOnSend(), now);
        return consumer.queue;
    }

    void receive(Effect.Delivery delivery, ModelQueue queue, Consumer consumer, boolean settled, long now) {
        check(delivery.lease() == ++lastLease, "a lease has the wrong number", delivery);
        connection.windowBytes -= delivery.message().weight();
        ModelCopy copy = queue.isSink() ? null : queue.take(delivery, consumer, now);
        if (settled && copy != null) {
            queue.settle(copy, Outcome.ACCEPT, now);
        } else if (!settled) {
            long timeout = queue.number("x-consumer-timeout", leaseTimeoutMillis);
            if (consumer != null) {
                timeout = consumer.number("x-consumer-timeout", timeout);
                consumer.held++;
                pushed++;
            }
            leases.put(lastLease, new Lease(queue, copy, consumer, timeout == 0 ? Long.MAX_VALUE : now + timeout));
        }
    }

    boolean knows(Settle request) {
        return (request.andEarlier() && request.lease() == 0)
                || (leases.containsKey(request.lease()) && !staged.containsKey(request.lease()));
    }

    void settle(Settle request, long now) {
        long last = request.lease() == 0 ? Long.MAX_VALUE : request.lease();
        for (long lease : List.copyOf(
                leases.subMap(request.andEarlier() ? 0 : last, true, last, true).keySet())) {
            if (request.staged()) {
                staged.putIfAbsent(lease, request.outcome());
            } else if (!staged.containsKey(lease)) {
                end(lease, request.outcome(), now);
            }
        }
    }

    void commit(long now) {
        staged.forEach((lease, outcome) -> end(lease, outcome, now));
        staged.clear();
    }

    void rollBack() {
        staged.clear();
    }

    boolean isOverdue(long now) {
        return leases.values().stream().anyMatch(lease -> lease.deadline() <= now);
    }

    void close(boolean lostByBroker, long now) {
        connection.sessions.values().remove(this);
        List.copyOf(consumers.keySet()).forEach(tag -> cancel(tag, lostByBroker, now));
        List.copyOf(leases.keySet()).forEach(lease -> end(lease, lostByBroker ? Outcome.RESTORE : Outcome.RETURN, now));
    }

    private void end(long number, Outcome outcome, long now) {
        Lease lease = leases.remove(number);
        if (lease.consumer() != null) {
            lease.consumer().held--;
            pushed--;
        }
        lease.queue().settle(lease.copy(), outcome, now);
    }
}
