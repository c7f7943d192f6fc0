package io.millrace.node.access;

import static io.millrace.engine.command.access.Right.CONFIGURE;
import static io.millrace.engine.command.access.Right.READ;
import static io.millrace.engine.command.access.Right.WRITE;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.EndClient;
import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.GroupRequest;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.queue.Annotate;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.ChangeQueue;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.PauseQueue;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.ForgetStreams;
import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.DeleteTopic;
import io.millrace.engine.command.topic.RemoveSubscription;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each command and request needs. The switches have no default, so a new kind does not compile until it is here. */
final class Needs {
    private static final String QUEUE = "queue";
    private static final String EXCHANGE = "exchange";
    private static final String GROUP = Rights.GROUP;
    private static final String DEAD_LETTER_EXCHANGE = "x-dead-letter-exchange";

    private final Rights rights;

    Needs(Rights rights) {
        this.rights = rights;
    }

    /** Throws the refusal, if there is one. */
    void check(Command command) {
        boolean unused = switch (command.kind()) {
            case REGISTER, RETIRE, CONFIGURE, ANNOUNCE -> onlyForTheBroker();
            // The engine admits a client. The others concern only what the client holds already.
            case CONNECT, DISCONNECT, GRANT_WINDOW, OPEN_SESSION, CLOSE_SESSION, FAIL_SESSION -> true;
            case BARRIER,
                    SET_PREFETCH,
                    CANCEL,
                    SETTLE,
                    ROLLBACK,
                    SET_CREDIT,
                    REVIEW_CREDIT,
                    SETTLE_RUN,
                    ATTACH_ERROR,
                    RENEW_LEASE -> true;
            case DECLARE_EXCHANGE -> declare((DeclareExchange) command);
            case INSPECT_EXCHANGE -> any(EXCHANGE, ((InspectExchange) command).name());
            case DELETE_EXCHANGE -> need(CONFIGURE, EXCHANGE, ((DeleteExchange) command).name());
            case DECLARE_QUEUE -> declare((DeclareQueue) command);
            case INSPECT_QUEUE ->
                isForReplies(((InspectQueue) command).name()) || any(QUEUE, ((InspectQueue) command).name());
            case DELETE_QUEUE -> need(CONFIGURE, QUEUE, ((DeleteQueue) command).name());
            case PURGE_QUEUE -> need(READ, QUEUE, ((PurgeQueue) command).name());
            case SET_BINDING -> bind((SetBinding) command);
            case PUBLISH -> publish((Publish) command);
            case COMMIT -> ((Commit) command).publishes().stream().allMatch(this::publish);
            case COMMIT_ACROSS ->
                ((CommitAcross) command).commit().publishes().stream().allMatch(this::publish);
            case CONSUME -> consume(((Consume) command).queue());
            case GET -> need(READ, QUEUE, ((Get) command).queue());
            case CALL -> check(((Call) command).request());
        };
    }

    boolean consume(String queue) {
        return isForReplies(queue) || need(READ, QUEUE, queue);
    }

    /** Like all that follow, it returns true or throws, so that needs can be joined in one expression. */
    private boolean check(Request<?> request) {
        return switch (request.kind()) {
            case CATCH_UP, REFUSE -> true;
            case CLAIM, SEED_USER, POSTPONE -> onlyForTheBroker();
            case CHANGE_POLICY -> need(((ChangePolicy) request).ofOperator() ? Tag.ADMINISTRATOR : Tag.POLICYMAKER);
            case CHANGE_PARAMETER -> need(Tag.POLICYMAKER);
            case CHANGE_ACCESS, IMPORT_DEFINITIONS -> need(Tag.ADMINISTRATOR);
            case END_CLIENT -> isOwn(((EndClient) request).user()) || need(Tag.ADMINISTRATOR);

            case ENQUEUE -> enqueue((Enqueue) request);
            case DEFINE_QUEUE -> {
                DefineQueue define = (DefineQueue) request;
                yield define(
                        define.name(),
                        define.arguments().withAll(define.change().overrides()));
            }
            case CHANGE_QUEUE ->
                define(
                        ((ChangeQueue) request).queue().name(),
                        ((ChangeQueue) request).change().overrides());
            case CLEAR_QUEUE -> {
                ClearQueue clear = (ClearQueue) request;
                yield need(
                        clear.delete() ? CONFIGURE : READ, QUEUE, clear.queue().name());
            }
            case BORROW -> need(READ, QUEUE, ((Borrow) request).queue().name());
            case SETTLE_LOANS ->
                need(READ, QUEUE, ((SettleLoans) request).queue().name());
            case PAUSE_QUEUE -> need(CONFIGURE, QUEUE, ((PauseQueue) request).queue());
            case REWIND_QUEUE -> need(READ, QUEUE, ((RewindQueue) request).queue());
            case START_REDRIVE -> {
                StartRedrive start = (StartRedrive) request;
                yield need(READ, QUEUE, start.queue())
                        && need(WRITE, QUEUE, Objects.requireNonNullElse(start.destination(), start.queue()));
            }
            case REPAIR -> {
                Repair repair = (Repair) request;
                yield need(READ, QUEUE, repair.queue())
                        && switch (repair.action()) {
                            case DELETE, RETRY -> true;
                            case MOVE -> need(WRITE, QUEUE, repair.destination());
                            case REDRIVE -> need(WRITE, QUEUE, repair.queue());
                        };
            }
            case ANNOTATE -> need(READ, QUEUE, ((Annotate) request).queue());
            case CANCEL_REDRIVE -> need(READ, QUEUE, ((CancelRedrive) request).queue());

            case CREATE_STREAM -> need(CONFIGURE, "stream", ((CreateStream) request).name());
            case DELETE_STREAM -> need(CONFIGURE, ((DeleteStream) request).stream());
            case GROW_STREAM -> need(CONFIGURE, ((GrowStream) request).stream());
            case CONFIGURE_STREAM -> need(CONFIGURE, ((ConfigureStream) request).stream());
            case CONFIGURE_DEFAULTS -> need(Tag.POLICYMAKER);
            case TRUNCATE -> need(CONFIGURE, ((Truncate) request).partition().stream());
            case APPEND -> {
                Append append = (Append) request;
                yield need(WRITE, append.partition().stream())
                        && (append.sequence() == null
                                || transact(append.sequence().transaction()));
            }
            case INIT_PRODUCER -> transact(((InitProducer) request).transaction());
            case ENLIST -> {
                Enlist enlist = (Enlist) request;
                yield transact(enlist.transaction()) && onAll(WRITE, enlist.partitions().stream());
            }
            case END_TRANSACTION -> transact(((EndTransaction) request).transaction());

            case JOIN_GROUP,
                    SYNC_GROUP,
                    LEAVE_GROUP,
                    EXPIRE_MEMBERS,
                    SUBSCRIBE,
                    SET_TARGETS,
                    RECONCILE,
                    UPGRADE_GROUP -> need(READ, GROUP, ((GroupRequest<?>) request).group());
            case COMMIT_OFFSETS -> {
                CommitOffsets commit = (CommitOffsets) request;
                yield need(READ, GROUP, commit.group())
                        && (commit.transaction() == null
                                || transact(commit.transaction().name()))
                        && onAll(READ, commit.items().stream().map(CommitOffsets.Item::partition));
            }
            case DELETE_OFFSETS -> {
                DeleteOffsets delete = (DeleteOffsets) request;
                yield need(CONFIGURE, GROUP, delete.group()) && onAll(READ, delete.partitions().stream());
            }
            case DELETE_GROUP -> need(CONFIGURE, GROUP, ((DeleteGroup) request).group());
            case CONFIGURE_GROUP -> need(CONFIGURE, GROUP, ((ConfigureGroup) request).group());
            case ACQUIRE -> {
                Acquire acquire = (Acquire) request;
                yield need(READ, GROUP, acquire.group())
                        && readAll(acquire.menus().stream().map(Acquire.Menu::partition));
            }
            case ACKNOWLEDGE -> {
                Acknowledge acknowledge = (Acknowledge) request;
                yield need(READ, GROUP, acknowledge.group())
                        && readAll(acknowledge.parts().stream().map(Acknowledge.Part::partition));
            }
            case SET_STARTS -> {
                SetStarts set = (SetStarts) request;
                yield need(READ, GROUP, set.group())
                        && onAll(READ, set.starts().stream().map(SetStarts.Start::partition));
            }
            case FORGET_STREAMS -> {
                ForgetStreams forget = (ForgetStreams) request;
                yield need(CONFIGURE, GROUP, forget.group())
                        && forget.streams().stream().allMatch(name -> need(READ, "stream", name));
            }

            case DEFINE_TOPIC -> need(CONFIGURE, EXCHANGE, ((DefineTopic) request).name());
            case CHANGE_TOPIC -> need(CONFIGURE, EXCHANGE, ((ChangeTopic) request).name());
            case DELETE_TOPIC -> need(CONFIGURE, EXCHANGE, ((DeleteTopic) request).name());
            case ADD_SUBSCRIPTION -> {
                AddSubscription add = (AddSubscription) request;
                yield need(READ, EXCHANGE, add.topic())
                        && feed(add.subscription().queue())
                        && feed(add.subscription().deadLetterQueue());
            }
            case CHANGE_SUBSCRIPTION -> {
                ChangeSubscription change = (ChangeSubscription) request;
                yield need(READ, EXCHANGE, change.topic()) && feed(change.deadLetterQueue());
            }
            case REMOVE_SUBSCRIPTION -> need(READ, EXCHANGE, ((RemoveSubscription) request).topic());
            case BROADCAST -> broadcast((Broadcast) request);
        };
    }

    private boolean publish(Publish publish) {
        rights.requirePublish(publish.message().envelope().address());
        return true;
    }

    private boolean broadcast(Broadcast request) {
        if (request.source() != null) {
            return onlyForTheBroker();
        }
        need(WRITE, EXCHANGE, request.topic());
        // To the bindings, such a message has the empty routing key.
        rights.requireKey(WRITE, request.topic(), "");
        return true;
    }

    private boolean enqueue(Enqueue request) {
        for (int i = 0; i < request.items().size(); i++) {
            need(WRITE, QUEUE, request.items().get(i).queue().name());
        }
        return true;
    }

    private boolean declare(DeclareExchange declaration) {
        String alternate = text(declaration.arguments(), "alternate-exchange");
        return need(CONFIGURE, EXCHANGE, declaration.name())
                && (alternate == null
                        || (need(READ, EXCHANGE, declaration.name()) && need(WRITE, EXCHANGE, alternate)));
    }

    private boolean declare(DeclareQueue declaration) {
        String name = declaration.name();
        Fields arguments = declaration.arguments();
        if (declaration.access() == DeclareQueue.Access.REPLIES
                && isForReplies(name)
                && arguments.entries().isEmpty()) {
            return true;
        }
        String exchange = text(arguments, DEAD_LETTER_EXCHANGE);
        return need(CONFIGURE, QUEUE, name)
                && (exchange == null || (need(READ, QUEUE, name) && need(WRITE, EXCHANGE, exchange)))
                && draw(arguments);
    }

    /** Those who put messages straight into a queue send dead letters there under the same right. */
    private boolean define(String name, Fields arguments) {
        String exchange = text(arguments, DEAD_LETTER_EXCHANGE);
        String key = text(arguments, "x-dead-letter-routing-key");
        need(CONFIGURE, QUEUE, name);
        if (key != null && (exchange == null || exchange.isEmpty())) {
            return need(READ, QUEUE, name) && need(WRITE, QUEUE, key) && draw(arguments);
        }
        return (exchange == null || (need(READ, QUEUE, name) && need(WRITE, EXCHANGE, exchange))) && draw(arguments);
    }

    /** A queue that draws its messages from elsewhere reads them there. */
    private boolean draw(Fields arguments) {
        if (text(arguments, "x-catch-all") != null) {
            rights.requireForAll(READ);
        }
        String source = text(arguments, "x-source-stream");
        return source == null || need(READ, "stream", source);
    }

    private boolean bind(SetBinding binding) {
        need(WRITE, binding.toExchange() ? EXCHANGE : QUEUE, binding.destination());
        need(READ, EXCHANGE, binding.source());
        rights.requireKey(READ, binding.source(), binding.key());
        return true;
    }

    private boolean feed(@Nullable String queue) {
        return queue == null || queue.isEmpty() || need(WRITE, QUEUE, queue);
    }

    private boolean transact(String transaction) {
        return transaction.isEmpty() || need(WRITE, Rights.TRANSACTION, transaction);
    }

    private boolean readAll(Stream<PartitionId> partitions) {
        return rights.hasForAll(READ) || partitions.allMatch(each -> need(READ, StreamRef.withId(each.stream())));
    }

    private boolean onAll(Right right, Stream<PartitionRef> partitions) {
        return rights.hasForAll(right) || partitions.allMatch(each -> need(right, each.stream()));
    }

    private boolean isOwn(String user) {
        return rights.principal().isUser() && rights.principal().name().equals(user);
    }

    private boolean need(Right right, String kind, String name) {
        rights.require(right, kind, name);
        return true;
    }

    private boolean need(Right right, StreamRef stream) {
        rights.require(right, stream);
        return true;
    }

    private boolean need(Tag tag) {
        rights.require(tag);
        return true;
    }

    private boolean any(String kind, String name) {
        rights.requireAny(kind, name);
        return true;
    }

    private boolean onlyForTheBroker() {
        throw rights.refuse("the broker's own request");
    }

    private static boolean isForReplies(String queue) {
        return queue.startsWith(DeclareQueue.REPLIES_PREFIX);
    }

    private static @Nullable String text(Fields arguments, String name) {
        Value value = arguments.get(name);
        return value == null || value.equals(Value.NULL) ? null : value.toString();
    }
}
