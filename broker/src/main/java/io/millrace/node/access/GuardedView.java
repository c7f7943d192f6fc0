package io.millrace.node.access;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.engine.command.queue.RedriveStatus.State;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.view.DeclarationsView;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.GroupsView;
import io.millrace.engine.view.HostFigures;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.NodeView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.QueueContents;
import io.millrace.engine.view.QueueSummary;
import io.millrace.engine.view.SharedQueuesView;
import io.millrace.engine.view.SharedQueuesView.Counts;
import io.millrace.engine.view.SharesView;
import io.millrace.engine.view.StreamView;
import io.millrace.engine.view.TopicsView;
import io.millrace.engine.view.TransactorView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Fields;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A virtual host as one client may see it. What the client has no right to is not there, and messages need the right to read.
 * Since it implements the interface, a new way to look does not compile until it says here what it needs.
 */
record GuardedView(HostView host, Rights rights) implements HostView {
    @Override
    public long timeMillis() {
        return host.timeMillis();
    }

    @Override
    public long appliedIndex() {
        return host.appliedIndex();
    }

    @Override
    public List<? extends NodeView> nodes() {
        return host.nodes();
    }

    @Override
    public @Nullable NodeView coordinator(String name) {
        return host.coordinator(name);
    }

    @Override
    public SharedQueuesView sharedQueues() {
        return new GuardedQueues(host.sharedQueues(), rights);
    }

    @Override
    public DeclarationsView declarations() {
        return new GuardedDeclarations(host.declarations(), rights);
    }

    @Override
    public StreamRules streamRules() {
        return host.streamRules();
    }

    @Override
    public SortedMap<String, String> streamDefaults() {
        return host.streamDefaults();
    }

    @Override
    public Collection<? extends StreamView> streams() {
        return rights.isUnrestricted()
                ? host.streams()
                : host.streams().stream()
                        .filter(each -> rights.hasAny(each.name()))
                        .map(this::guard)
                        .toList();
    }

    @Override
    public @Nullable StreamView stream(StreamRef ref) {
        StreamView stream = host.stream(ref);
        return stream == null || !rights.hasAny(stream.name()) ? null : guard(stream);
    }

    /** It has only counts, which an operator sees for the whole virtual host. */
    @Override
    public @Nullable QueueSummary summarise(String queue) {
        return rights.has(Tag.MANAGEMENT) || rights.hasAny(queue) ? host.summarise(queue) : null;
    }

    @Override
    public boolean isNameTaken(String name) {
        return rights.hasAny(name) && host.isNameTaken(name);
    }

    @Override
    public Collection<? extends TransactorView> transactors() {
        return host.transactors().stream()
                .filter(each -> rights.hasAny(each.name()))
                .map(this::guard)
                .toList();
    }

    @Override
    public @Nullable TransactorView transactor(String name) {
        TransactorView transactor = rights.hasAny(name) ? host.transactor(name) : null;
        return transactor == null ? null : guard(transactor);
    }

    @Override
    public GroupsView groups() {
        return rights.isUnrestricted() ? host.groups() : new GuardedGroups(host.groups(), rights);
    }

    @Override
    public SharesView shares() {
        return rights.isUnrestricted() ? host.shares() : new GuardedShares(host.shares(), rights);
    }

    @Override
    public TopicsView topics() {
        return new GuardedTopics(host.topics(), rights);
    }

    /** It refuses whether or not there is such a queue. */
    @Override
    public @Nullable QueueContents contents(String queue) {
        rights.require(Right.READ, "queue", queue);
        return host.contents(queue);
    }

    @Override
    public List<String> queuesWithDeadLetters() {
        return host.queuesWithDeadLetters().stream()
                .filter(name -> rights.has(Right.READ, name))
                .toList();
    }

    /** They are only counts too. */
    @Override
    public HostFigures figures() {
        rights.require(Tag.MANAGEMENT);
        return host.figures();
    }

    private StreamView guard(StreamView stream) {
        return rights.has(Right.READ, stream.name()) ? stream : new UnreadableStream(stream, rights);
    }

    private TransactorView guard(TransactorView transactor) {
        return rights.isUnrestricted() ? transactor : new GuardedTransactor(transactor, this);
    }

    private record GuardedQueues(SharedQueuesView queues, Rights rights) implements SharedQueuesView {
        @Override
        public List<String> names() {
            return queues.names().stream().filter(rights::hasAny).toList();
        }

        @Override
        public List<String> deadLetterSources(String name) {
            return queues.deadLetterSources(name).stream()
                    .filter(rights::hasAny)
                    .toList();
        }

        /** It refuses whether or not there is such a queue. */
        @Override
        public @Nullable QueueDefinition definition(String name) {
            rights.requireAny("queue", name);
            return queues.definition(name);
        }

        @Override
        public Counts counts(String name) {
            rights.requireAny("queue", name);
            return queues.counts(name);
        }
    }

    private record GuardedDeclarations(DeclarationsView declarations, Rights rights) implements DeclarationsView {
        @Override
        public @Nullable DeclareQueue queue(String name) {
            rights.requireAny("queue", name);
            return declarations.queue(name);
        }

        @Override
        public List<Fields> bindingsLike(SetBinding binding) {
            rights.requireAny("exchange", binding.source());
            rights.requireAny(binding.toExchange() ? "exchange" : "queue", binding.destination());
            return declarations.bindingsLike(binding);
        }
    }

    private record GuardedTopics(TopicsView topics, Rights rights) implements TopicsView {
        /** It refuses whether or not there is such a topic. */
        @Override
        public @Nullable TopicState find(String name) {
            rights.requireAny("exchange", name);
            return topics.find(name);
        }

        @Override
        public Stream<TopicState> from(String name) {
            return topics.from(name).filter(topic -> rights.hasAny(topic.name()));
        }

        @Override
        public List<MailboxState> mailboxes(Watch watch) {
            return List.of();
        }
    }

    private record GuardedGroups(GroupsView groups, Rights rights) implements GroupsView {
        @Override
        public GroupRules rules() {
            return groups.rules();
        }

        @Override
        public Collection<? extends GroupView> all() {
            return groups.all().stream()
                    .filter(group -> rights.hasAny(group.name()))
                    .toList();
        }

        @Override
        public Collection<? extends GroupView> occupied() {
            return groups.occupied().stream()
                    .filter(group -> rights.hasAny(group.name()))
                    .toList();
        }

        @Override
        public void watchOccupied(Watch watch) {
            groups.watchOccupied(watch);
        }

        @Override
        public @Nullable GroupView find(String name) {
            return rights.hasAny(name) ? groups.find(name) : null;
        }

        @Override
        public SortedMap<String, String> settings(String name) {
            return rights.hasAny(name) ? groups.settings(name) : Collections.emptySortedMap();
        }

        @Override
        public Collection<String> configured() {
            return groups.configured().stream().filter(rights::hasAny).toList();
        }
    }

    private record GuardedShares(SharesView shares, Rights rights) implements SharesView {
        @Override
        public SharePolicy policy(String group) {
            return shares.policy(group);
        }

        @Override
        public boolean isMember(String group, String member) {
            return rights.hasAny(group) && shares.isMember(group, member);
        }

        @Override
        public @Nullable Share find(String group, PartitionId partition) {
            Share share = rights.hasAny(group) ? shares.find(group, partition) : null;
            return share != null && isReadable(share) ? share : null;
        }

        @Override
        public Collection<? extends Share> all(String group) {
            return rights.hasAny(group)
                    ? shares.all(group).stream().filter(this::isReadable).toList()
                    : List.of();
        }

        private boolean isReadable(Share share) {
            return rights.has(Right.READ, share.partition().stream().name());
        }
    }

    private record GuardedTransactor(TransactorView transactor, GuardedView host) implements TransactorView {
        @Override
        public String name() {
            return transactor.name();
        }

        @Override
        public ProducerId producer() {
            return transactor.producer();
        }

        @Override
        public State state() {
            return transactor.state();
        }

        @Override
        public int timeoutMillis() {
            return transactor.timeoutMillis();
        }

        @Override
        public long startMillis() {
            return transactor.startMillis();
        }

        @Override
        public List<PartitionView> partitions() {
            return transactor.partitions().stream()
                    .map(each -> new PartitionRef(StreamRef.withId(each.stream().id()), each.index()))
                    .flatMap(ref -> Stream.ofNullable(host.partition(ref)))
                    .toList();
        }
    }
}
