package io.millrace.admin.management;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.QueueInfo;
import io.millrace.engine.view.Traffic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The sums over some virtual hosts. */
final class Totals {
    private record OfHost(Traffic traffic, int exchanges) {}

    private Traffic traffic = Traffic.NONE;
    private long exchanges;
    private long queues;
    private long consumers;
    private long ready;
    private long unacknowledged;

    private Totals() {}

    static CompletableFuture<Totals> of(Errand errand, List<String> hosts) {
        Totals all = new Totals();
        return count(errand, hosts, host -> all).thenApply(done -> all);
    }

    static CompletableFuture<Map<String, Totals>> byHost(Errand errand, List<String> hosts) {
        Map<String, Totals> each = new HashMap<>();
        hosts.forEach(host -> each.put(host, new Totals()));
        return count(errand, hosts, host -> requireNonNull(each.get(host))).thenApply(done -> each);
    }

    void putInto(ObjectNode whole, ObjectNode depth) {
        Statistics.putDepth(depth, ready, unacknowledged);
        Statistics.putDepthRates(depth, traffic, Count.ARRIVED);
        whole.set("message_stats", Statistics.ofHosts(traffic));
    }

    void putObjects(ObjectNode json) {
        json.put("consumers", consumers).put("exchanges", exchanges).put("queues", queues);
    }

    private static CompletableFuture<?> count(Errand errand, List<String> hosts, Function<String, Totals> totalsOf) {
        return errand.gather(hosts, host -> List.of(new OfHost(host.traffic(), host.exchangeCount())))
                .thenAccept(
                        all -> all.forEach(host -> totalsOf.apply(host.host()).add(host.value())))
                .thenCompose(done -> errand.gather(hosts, HostCatalog::queueNames))
                .thenCompose(names -> errand.walk(
                        names,
                        QueueRoutes::lookUp,
                        (name, queue) -> totalsOf.apply(name.host()).add(queue)));
    }

    private void add(OfHost host) {
        traffic = traffic.plus(host.traffic());
        exchanges += host.exchanges() + 1; // The default one is not among them.
    }

    /** What a stream keeps is no backlog. */
    private void add(QueueInfo queue) {
        queues++;
        consumers += queue.consumers();
        ready += queue.isStream() ? 0 : queue.ready();
        unacknowledged += queue.unacknowledged();
    }
}
