package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.GroupRequest;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamInfo;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.HostView;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Knows at every step what each partition of one virtual host must hold. Refusals that it cannot judge are taken on trust. */
final class StreamModel implements Check {
    static final String HOST = "streams";

    /** One step of the history, by its number. */
    record Moment(long step, long millis, StreamRules rules) {}

    private record Topic(long id, Map<String, String> settings, List<ModelPartition> partitions) {
        void growTo(int count) {
            while (partitions.size() < count) {
                partitions.add(new ModelPartition(settings));
            }
        }
    }

    private record Ticket(long client, long number) {}

    private final Map<Ticket, Request<?>> asked = new HashMap<>();
    private final Set<Long> clients = new HashSet<>();
    private final Map<String, Topic> byName = new TreeMap<>();

    /** With the deleted ones, which a replica that lags still shows. */
    private final Map<Long, Topic> byId = new HashMap<>();

    private final Map<ByteBuffer, Runnable> confirmations = new HashMap<>();
    private final Map<ModelPartition, Long> confirmedEnds = new HashMap<>();
    private final ModelTransactions transactions = new ModelTransactions();
    private final ModelGroups groups = new ModelGroups(this::idOf, transactions);
    private final ModelBudget budget = new ModelBudget();
    private Moment now = new Moment(0, 0, StreamRules.STANDARD);

    @Override
    public void observe(Step step) {
        now = new Moment(
                now.step() + 1,
                step.timeMillis(),
                step.command() instanceof Configure settings ? settings.streams() : now.rules());
        budget.observe(step);
        long bytesBefore = bytesUnderBudget();
        if (step.command() == null) {
            transactions.onTimers(now);
        } else if (step.command() instanceof Connect connect
                && connect.virtualHost().equals(HOST)) {
            clients.add(step.client());
        } else if (step.command() instanceof Connect) {
            clients.remove(step.client());
        } else if (step.command() instanceof Call call) {
            asked.put(new Ticket(step.client(), call.ticket()), call.request());
        }
        for (Heard heard : step.effects()) {
            if (heard.effect() instanceof Effect.Answer answer && clients.contains(heard.client())) {
                apply(asked.remove(new Ticket(heard.client(), answer.ticket())), answer.reply());
            }
        }
        groups.settle(now);
        budget.add(Math.max(0, bytesUnderBudget() - bytesBefore));
        boolean isOverBudget = budget.mayDrop(now.rules().diskBudgetBytes());
        partitionsOf(byName.values()).forEach(partition -> partition.age(now.millis(), isOverBudget));
    }

    /** How often a reader has found that compaction had removed a record. */
    long removalsMet() {
        return partitionsOf(byId.values())
                .mapToLong(ModelPartition::removalsMet)
                .sum();
    }

    /** 0 if there is no such partition. */
    long end(PartitionRef ref) {
        return find(ref) == null ? 0 : find(ref).end();
    }

    ModelPartition partition(Bounds bounds) {
        Topic topic = byId.get(bounds.stream());
        check(topic != null && bounds.index() < topic.partitions().size(), "a partition was invented", bounds);
        return topic.partitions().get(bounds.index());
    }

    /** Its producer has heard that it is written. */
    void noteConfirmed(Append append) {
        confirmations.get(RecordBatches.of(append).buffer()).run();
    }

    Map<ModelPartition, Long> confirmedEnds() {
        return Map.copyOf(confirmedEnds);
    }

    /** None if there is no such stream. */
    List<ModelPartition> partitions(String stream) {
        return byName.containsKey(stream) ? byName.get(stream).partitions() : List.of();
    }

    /** Of every stream that there ever was. */
    List<ModelPartition> partitionsNumbered(int index) {
        return byId.values().stream()
                .filter(topic -> index < topic.partitions().size())
                .map(topic -> topic.partitions().get(index))
                .toList();
    }

    @Override
    public void inspect(Function<String, HostView> hosts) {
        HostView host = hosts.apply(HOST);
        if (host == null) {
            return;
        }
        List<Bounds> all = Bounds.ofAll(host);
        judge(all, Map.of());
        all.forEach(bounds -> check(bounds.end() == partition(bounds).end(), "a write or a marker is missing", bounds));
        groups.judge(host);
        budget.judge(
                all.stream()
                        .filter(bounds -> partition(bounds).allowsDeletion())
                        .mapToLong(Bounds::bytes)
                        .sum(),
                now.rules().diskBudgetBytes());
    }

    /** One look at a replica must show all partitions as they were after one step, or a transaction could be seen torn. */
    void judge(List<Bounds> all, Map<ModelPartition, Long> leastEnds) {
        long lastShown = 0;
        long firstMissing = Long.MAX_VALUE;
        for (Bounds bounds : all) {
            ModelPartition partition = partition(bounds);
            partition.judge(bounds);
            check(
                    bounds.end() >= leastEnds.getOrDefault(partition, 0L),
                    "a confirmed write is missing behind a barrier",
                    bounds);
            lastShown = Math.max(lastShown, partition.stepOf(bounds.end() - 1));
            firstMissing = Math.min(firstMissing, partition.stepOf(bounds.end()));
        }
        check(lastShown < firstMissing, "a transaction is torn, or a write is lost", all);
    }

    private void apply(Request<?> request, Reply reply) {
        if (request instanceof Append append) {
            append(append, reply);
        } else if (request instanceof InitProducer init) {
            transactions.init(init, reply, now);
        } else if (request instanceof EndTransaction end) {
            transactions.end(end, reply, now);
        } else if (request instanceof Enlist enlist) {
            enlist(enlist, reply);
        } else if (request instanceof GroupRequest<?> aboutGroup) {
            groups.apply(aboutGroup, reply, now);
        } else if (!(reply instanceof Refusal)) {
            administer(request, reply);
        }
    }

    private void append(Append append, Reply reply) {
        ModelPartition partition = find(append.partition());
        check(
                (partition == null) == Step.isRefusal(reply, Refusal.Reason.NOT_FOUND),
                "a partition is lost or invented",
                reply);
        if (partition == null) {
            return;
        }
        Append.Sequence sequence = append.sequence();
        ModelTransaction transaction = null;
        if (sequence != null && sequence.isTransactional()) {
            transaction = transactions.write(sequence, partition, reply, now);
            if (transaction == null) {
                return;
            }
        }
        partition.append(append, reply, transaction, now);
        if (reply instanceof Append.Result result) {
            confirmations.putIfAbsent(
                    RecordBatches.of(append).buffer(),
                    () -> confirmedEnds.merge(partition, result.offset() + append.count(), Math::max));
        }
    }

    private void enlist(Enlist request, Reply reply) {
        List<ModelPartition> partitions =
                request.partitions().stream().map(this::find).toList();
        boolean allExist = partitions.stream().allMatch(Objects::nonNull);
        check(
                allExist
                        != (reply instanceof Enlist.Result result
                                && !result.unknown().isEmpty()),
                "a partition is lost or invented",
                reply);
        ModelTransaction joined =
                allExist ? transactions.join(request.transaction(), request.producer(), reply, now) : null;
        if (joined != null) {
            partitions.forEach(joined::enlist);
        }
    }

    private void administer(Request<?> request, Reply reply) {
        if (request instanceof CreateStream create) {
            Topic topic = new Topic(((StreamInfo) reply).id(), new HashMap<>(create.settings()), new ArrayList<>());
            check(
                    byName.put(create.name(), topic) == null && byId.put(topic.id(), topic) == null,
                    "a stream was created twice",
                    reply);
            topic.growTo(create.partitions());
        } else if (request instanceof DeleteStream delete) {
            check(byName.remove(delete.stream().name()) != null, "a stream was deleted twice", reply);
        } else if (request instanceof GrowStream grow && !grow.dryRun()) {
            byName.get(grow.stream().name()).growTo(grow.partitions());
        } else if (request instanceof ConfigureStream configure && !configure.dryRun()) {
            Map<String, String> settings = byName.get(configure.stream().name()).settings();
            settings.keySet()
                    .removeIf(
                            name -> configure.removeAll() || configure.removed().contains(name));
            settings.putAll(configure.set());
        } else if (request instanceof Truncate truncate) {
            find(truncate.partition()).truncate(truncate.offset(), ((Truncate.Result) reply).start());
        }
    }

    private long bytesUnderBudget() {
        return partitionsOf(byName.values())
                .filter(ModelPartition::allowsDeletion)
                .mapToLong(ModelPartition::bytes)
                .sum();
    }

    private static Stream<ModelPartition> partitionsOf(Collection<Topic> topics) {
        return topics.stream().flatMap(topic -> topic.partitions().stream());
    }

    private ModelPartition find(PartitionRef ref) {
        Topic topic = byName.get(ref.stream().name());
        return topic == null || ref.index() >= topic.partitions().size()
                ? null
                : topic.partitions().get(ref.index());
    }

    private PartitionId idOf(PartitionRef ref) {
        return find(ref) == null
                ? null
                : new PartitionId(byName.get(ref.stream().name()).id(), ref.index());
    }
}
