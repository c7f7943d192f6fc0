package io.millrace.engine;

import static io.millrace.engine.command.Refusal.Reason.NOT_COORDINATOR;
import static io.millrace.engine.command.Refusal.Reason.WRONG_TRANSACTION_STATE;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.GroupRequest;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.Changed;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.command.queue.Annotate;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.ChangeQueue;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.ForgetStreams;
import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.ConfigureDefaults;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.DeleteTopic;
import io.millrace.engine.command.topic.Postpone;
import io.millrace.engine.command.topic.RemoveSubscription;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.group.GroupCalls;
import io.millrace.engine.queue.Intake;
import io.millrace.engine.queue.QueueCalls;
import io.millrace.engine.queue.SharedQueues;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.session.Borrower;
import io.millrace.engine.session.Client;
import io.millrace.engine.stream.Partition;
import io.millrace.engine.stream.Streams;
import io.millrace.engine.transaction.Transactor;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries out the requests that stand alone. */
final class Calls {
    private Calls() {}

    /** Returns null if the answer comes later. */
    static @Nullable Reply answer(Origins origins, Admissions admissions, Client client, Call call) {
        try {
            String change = Changes.of(client.host(), call.request());
            Reply reply = carryOut(origins, admissions, client, call);
            client.note(change);
            return reply;
        } catch (RefusedException e) {
            return e.refusal();
        }
    }

    private static @Nullable Reply carryOut(Origins origins, Admissions admissions, Client client, Call call) {
        VirtualHost host = client.host();
        Request<?> request = call.request();
        Streams streams = host.streams();
        return switch (request.kind()) {
            case CATCH_UP -> Reply.DONE;
            case CHANGE_POLICY -> changePolicy(client, (ChangePolicy) request);
            case CLAIM, REFUSE, CHANGE_PARAMETER, IMPORT_DEFINITIONS, CHANGE_ACCESS, SEED_USER, END_CLIENT ->
                throw new IllegalStateException("it is for ClusterCalls");
            case ENQUEUE -> Intake.enqueue(host, (Enqueue) request, client.describe());
            case DEFINE_QUEUE -> {
                DefineQueue define = (DefineQueue) request;
                yield admissions.create(client, define.name(), () -> new SharedQueues(host).define(define));
            }
            case CHANGE_QUEUE -> new SharedQueues(host).change((ChangeQueue) request);
            case CLEAR_QUEUE -> new SharedQueues(host).clear((ClearQueue) request);
            case BORROW -> Borrower.borrow(client, call.ticket(), (Borrow) request);
            case SETTLE_LOANS -> new SharedQueues(host).settle((SettleLoans) request);
            case CREATE_STREAM -> {
                CreateStream create = (CreateStream) request;
                yield admissions.create(client, create.name(), () -> streams.create(create));
            }
            case DELETE_STREAM -> streams.delete(streams.require(((DeleteStream) request).stream()));
            case GROW_STREAM -> {
                streams.grow((GrowStream) request);
                yield Reply.DONE;
            }
            case CONFIGURE_STREAM -> {
                streams.configure((ConfigureStream) request);
                yield Reply.DONE;
            }
            case CONFIGURE_DEFAULTS -> {
                streams.configure((ConfigureDefaults) request);
                yield Reply.DONE;
            }
            case TRUNCATE -> truncate(streams, (Truncate) request);
            case APPEND -> append(host, (Append) request, client.describe());
            case INIT_PRODUCER -> host.transactors().init((InitProducer) request);
            case ENLIST -> enlist(host, (Enlist) request);
            case END_TRANSACTION -> host.transactors().end((EndTransaction) request);
            case REPAIR -> QueueCalls.repair(host, client.id(), (Repair) request, client.describe());
            case ANNOTATE -> QueueCalls.annotate(host, (Annotate) request, client.describe());
            case PAUSE_QUEUE, REWIND_QUEUE, START_REDRIVE, CANCEL_REDRIVE ->
                QueueCalls.answer(host, client.id(), request);
            case JOIN_GROUP,
                    SYNC_GROUP,
                    LEAVE_GROUP,
                    EXPIRE_MEMBERS,
                    SUBSCRIBE,
                    SET_TARGETS,
                    RECONCILE,
                    COMMIT_OFFSETS,
                    DELETE_OFFSETS,
                    UPGRADE_GROUP,
                    DELETE_GROUP -> {
                requireCoordinator(origins, client, ((GroupRequest<?>) request).group());
                yield GroupCalls.answer(host.groups(), host.transactors(), client, call);
            }
            case CONFIGURE_GROUP -> {
                host.groups().configure((ConfigureGroup) request);
                yield Reply.DONE;
            }
            case ACQUIRE -> host.shares().acquire((Acquire) request, client.id());
            case ACKNOWLEDGE -> host.shares().acknowledge((Acknowledge) request, client.id());
            case SET_STARTS -> host.shares().setStarts((SetStarts) request);
            case FORGET_STREAMS -> host.shares().forget((ForgetStreams) request);
            case DEFINE_TOPIC -> host.topics().define((DefineTopic) request);
            case CHANGE_TOPIC -> host.topics().change((ChangeTopic) request);
            case DELETE_TOPIC -> host.topics().delete((DeleteTopic) request);
            case ADD_SUBSCRIPTION -> host.topics().subscribe((AddSubscription) request);
            case CHANGE_SUBSCRIPTION -> host.topics().change((ChangeSubscription) request);
            case REMOVE_SUBSCRIPTION -> host.topics().unsubscribe((RemoveSubscription) request);
            case BROADCAST -> TopicCalls.broadcast(client, (Broadcast) request);
            case POSTPONE -> TopicCalls.postpone(client, (Postpone) request);
        };
    }

    private static Reply changePolicy(Client client, ChangePolicy request) {
        Policy before = client.host().policies().change(request);
        client.note(Objects.equals(before, request.policy()) ? null : request.describe());
        return new Changed(before != null);
    }

    private static Reply truncate(Streams streams, Truncate request) {
        return new Truncate.Result(streams.require(request.partition()).truncate(request.offset()));
    }

    private static Reply append(VirtualHost host, Append request, String sender) {
        Partition partition = host.streams().require(request.partition());
        Append.Sequence sequence = request.sequence();
        if (sequence == null || !sequence.isTransactional()) {
            return partition.append(request, sender);
        }
        Transactor transactor = host.transactors()
                .requireHeldBy(sequence.transaction(), new ProducerId(sequence.producerId(), sequence.epoch()));
        if (!sequence.enlists() && !transactor.has(partition)) {
            throw WRONG_TRANSACTION_STATE.because("the partition was not added to the transaction");
        }
        Append.Result result = partition.append(request, sender);
        transactor.enlist(partition);
        return result;
    }

    private static Reply enlist(VirtualHost host, Enlist request) {
        List<PartitionRef> partitions = request.partitions();
        List<Integer> unknown = IntStream.range(0, partitions.size())
                .filter(position -> host.streams().find(partitions.get(position)) == null)
                .boxed()
                .toList();
        if (unknown.isEmpty()) {
            Transactor transactor = host.transactors().requireHeldBy(request.transaction(), request.producer());
            transactor.begin();
            partitions.forEach(partition -> transactor.enlist(host.streams().require(partition)));
        }
        return new Enlist.Result(unknown);
    }

    private static void requireCoordinator(Origins origins, Client client, String group) {
        Origin coordinator = origins.coordinator(group);
        if (coordinator == null || coordinator.node() != client.node()) {
            throw NOT_COORDINATOR.because("another node coordinates group '" + group + "'");
        }
    }
}
