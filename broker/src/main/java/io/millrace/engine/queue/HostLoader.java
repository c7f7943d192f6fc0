package io.millrace.engine.queue;

import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.group.ReaderGroups;
import io.millrace.engine.routing.Router;
import io.millrace.engine.share.Shares;
import io.millrace.engine.stream.AllStreams;
import io.millrace.engine.stream.Feed;
import io.millrace.engine.stream.Streams;
import io.millrace.engine.topic.Topics;
import io.millrace.engine.transaction.Transactors;
import io.millrace.store.Store;
import java.util.Map;
import java.util.TreeMap;

/** Restores objects in an order in which each finds those that it refers to. */
public final class HostLoader {
    private HostLoader() {}

    /** Reads the saved virtual hosts, by name, with all that is in them. */
    public static Map<String, VirtualHost> loadAll(Context context, AllStreams allStreams, Restored restored) {
        Store store = context.store();
        Map<String, VirtualHost> hosts = new TreeMap<>();
        store.loadLogs().values().forEach(restored::add);
        store.load(Stored.VIRTUAL_HOST, saved -> {
            VirtualHost host = restored.add(new VirtualHost(context, allStreams, saved));
            hosts.put(host.name(), host);
        });
        HostPolicies.load(context, restored);
        Router.loadExchanges(
                store, restored, id -> restored.get(VirtualHost.class, id).router());
        Streams.load(
                context, restored, id -> restored.get(VirtualHost.class, id).streams());
        store.load(Stored.QUEUE, saved -> {
            Queue queue = restored.add(new Queue(context, saved, restored));
            queue.host().remember(queue);
        });
        store.load(Stored.LEDGER, saved -> {
            Ledger ledger = restored.add(new Ledger(store, saved, restored));
            ledger.queue().adopt(ledger);
        });
        store.load(Stored.SELECTION, saved -> {
            Selection selection = restored.add(new Selection(context, saved, restored));
            selection.queue().adopt(selection);
        });
        store.load(Stored.FEED, saved -> {
            Queue queue = restored.get(Queue.class, saved.state().number());
            queue.adopt(new Feed(context, saved, queue.host().streams(), queue));
        });
        store.load(Stored.REDRIVE, saved -> {
            Redrive redrive = new Redrive(context, saved, restored);
            redrive.queue().redrives().adopt(redrive);
        });
        Router.loadBindings(store, restored);
        ReaderGroups.load(
                context, restored, id -> restored.get(VirtualHost.class, id).groups());
        Shares.load(context, restored, id -> restored.get(VirtualHost.class, id).shares());
        Topics.load(context, restored);
        Receipts.load(context, id -> restored.get(VirtualHost.class, id).receipts());
        Transactors.load(
                context, restored, id -> restored.get(VirtualHost.class, id).transactors());
        return hosts;
    }
}
