package io.millrace.engine.queue;

import io.millrace.engine.meter.Meter;
import io.millrace.engine.meter.QueueMeter;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.Depth;
import io.millrace.engine.view.Flow;
import io.millrace.engine.view.HostFigures;
import io.millrace.engine.view.QueueFigures;
import io.millrace.engine.view.QueueFigures.Sharing;
import io.millrace.engine.view.Traffic;
import io.millrace.engine.view.Workforce;
import io.millrace.store.OffsetSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the meters and the queues of a virtual host. */
public record Gauges(VirtualHost host) implements HostFigures {
    @Override
    public long nowMillis() {
        return host.context().meters().nowMillis();
    }

    @Override
    public Traffic traffic() {
        return host.meter().traffic();
    }

    @Override
    public Traffic queueTraffic(String name) {
        Meter meter = meterOf(name);
        return meter == null ? Traffic.NONE : meter.traffic();
    }

    @Override
    public List<Flow> flows() {
        return host.meter().flows();
    }

    @Override
    public List<Flow> flows(String name) {
        Meter meter = meterOf(name);
        List<Flow> own = meter == null ? List.of() : meter.flows();
        Stream source = host.findTarget(name) instanceof Queue queue ? sourceOf(queue) : null;
        if (source == null) {
            return own;
        }
        List<Flow> both = new ArrayList<>();
        own.forEach(
                flow -> both.add(new Flow(flow.startMillis(), 0, 0, flow.delivered(), flow.completed(), flow.left())));
        source.meter().flows().forEach(flow -> both.add(new Flow(flow.startMillis(), flow.appended(), 0, 0, 0, 0)));
        both.sort(Comparator.comparingLong(Flow::startMillis));
        return both;
    }

    @Override
    public List<String> queueNames() {
        return host.queueNames();
    }

    @Override
    public @Nullable Depth depth(String name) {
        return host.findTarget(name) instanceof Queue queue ? depthOf(queue) : null;
    }

    @Override
    public @Nullable QueueFigures queue(String name) {
        if (!(host.findTarget(name) instanceof Queue queue)) {
            return null;
        }
        QueueOptions options = queue.options();
        QueueMeter meter = queue.meter();
        Stream source = sourceOf(queue);
        Workforce workforce = Workforce.NONE;
        for (Subscriber subscriber : queue.subscribers().all()) {
            workforce = workforce.plus(subscriber.workforce(nowMillis()));
        }
        return new QueueFigures(
                name,
                depthOf(queue),
                oldestMillis(queue),
                queue.isPaused(),
                options.singleActiveConsumer()
                        ? Sharing.ONE_AT_A_TIME
                        : options.orderedGroups() ? Sharing.BY_GROUP : Sharing.FREELY,
                options.targetWaitMillis(),
                meter.traffic(),
                source == null ? null : source.meter().traffic(),
                meter.arrivals(nowMillis()),
                workforce,
                meter.waits(),
                meter.services());
    }

    private @Nullable Meter meterOf(String name) {
        Stream stream = host.findStream(name);
        return host.findTarget(name) instanceof Queue queue ? queue.meter() : stream == null ? null : stream.meter();
    }

    private @Nullable Stream sourceOf(Queue queue) {
        String source = queue.options().source();
        return source == null ? null : host.findStream(source);
    }

    private static Depth depthOf(Queue queue) {
        long consumers = 0;
        for (Subscriber subscriber : queue.subscribers().all()) {
            consumers += subscriber.isPassing() ? 0 : 1;
        }
        Stock stock = queue.stock();
        return new Depth(stock.backlog(), stock.out(), stock.delayed(), stock.bytes(), consumers);
    }

    private @Nullable Long oldestMillis(Queue queue) {
        long readyMillis = Long.MAX_VALUE;
        for (Ledger ledger : queue.ledgers()) {
            long offset = ledger.oldest();
            if (offset != OffsetSet.NONE) {
                readyMillis = Math.min(readyMillis, ledger.dueMillis(ledger.read(offset)));
            }
        }
        return readyMillis == Long.MAX_VALUE ? null : Math.max(0, nowMillis() - readyMillis);
    }
}
