package io.millrace.engine;

import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.core.Context;
import io.millrace.engine.queue.Contents;
import io.millrace.engine.queue.Declarations;
import io.millrace.engine.queue.Gauges;
import io.millrace.engine.queue.QueueCalls;
import io.millrace.engine.queue.SharedQueues;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.view.DeclarationsView;
import io.millrace.engine.view.GroupsView;
import io.millrace.engine.view.HostFigures;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.NodeView;
import io.millrace.engine.view.QueueContents;
import io.millrace.engine.view.QueueSummary;
import io.millrace.engine.view.SharedQueuesView;
import io.millrace.engine.view.SharesView;
import io.millrace.engine.view.StreamView;
import io.millrace.engine.view.TopicsView;
import io.millrace.engine.view.TransactorView;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Shows a virtual host to queries. */
record HostReader(Context context, Origins origins, VirtualHost host, long appliedIndex) implements HostView {
    @Override
    public long timeMillis() {
        return context.nowMillis();
    }

    @Override
    public List<Origin> nodes() {
        return origins.all().stream().filter(Origin::isMember).toList();
    }

    @Override
    public @Nullable NodeView coordinator(String name) {
        return origins.coordinator(name);
    }

    @Override
    public SharedQueuesView sharedQueues() {
        return new SharedQueues(host);
    }

    @Override
    public DeclarationsView declarations() {
        return new Declarations(host);
    }

    @Override
    public StreamRules streamRules() {
        return context.progress().streamRules();
    }

    @Override
    public SortedMap<String, String> streamDefaults() {
        return host.streams().defaults();
    }

    @Override
    public Collection<? extends StreamView> streams() {
        return host.streams().all();
    }

    @Override
    public @Nullable StreamView stream(StreamRef stream) {
        return host.streams().find(stream);
    }

    @Override
    public @Nullable QueueSummary summarise(String queue) {
        return QueueCalls.summarise(host, queue);
    }

    @Override
    public @Nullable QueueContents contents(String queue) {
        return Contents.of(host, queue);
    }

    @Override
    public List<String> queuesWithDeadLetters() {
        return Contents.withDeadLetters(host);
    }

    @Override
    public boolean isNameTaken(String name) {
        return host.hasQueue(name);
    }

    @Override
    public Collection<? extends TransactorView> transactors() {
        return host.transactors().all();
    }

    @Override
    public @Nullable TransactorView transactor(String name) {
        return host.transactors().find(name);
    }

    @Override
    public GroupsView groups() {
        return host.groups();
    }

    @Override
    public TopicsView topics() {
        return host.topics();
    }

    @Override
    public SharesView shares() {
        return host.shares();
    }

    @Override
    public HostFigures figures() {
        return new Gauges(host);
    }
}
