package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.EndClient;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.command.group.UpgradeGroup;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.ImportDefinitions;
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
import io.millrace.engine.command.stream.ConfigureDefaults;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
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

/** What a {@link Call} asks for, and the type of the reply unless that is a {@link Refusal}. */
@SuppressWarnings("UnusedTypeParameter") // It types the caller's future.
public interface Request<R extends Reply> {
    /** Stored by position. */
    enum Kind {
        CATCH_UP,
        ENQUEUE,
        DEFINE_QUEUE,
        CHANGE_QUEUE,
        CLEAR_QUEUE,
        BORROW,
        SETTLE_LOANS,
        CREATE_STREAM,
        DELETE_STREAM,
        GROW_STREAM,
        CONFIGURE_STREAM,
        CONFIGURE_DEFAULTS,
        TRUNCATE,
        APPEND,
        INIT_PRODUCER,
        ENLIST,
        END_TRANSACTION,
        PAUSE_QUEUE,
        REWIND_QUEUE,
        START_REDRIVE,
        CANCEL_REDRIVE,
        REPAIR,
        ANNOTATE,
        JOIN_GROUP,
        SYNC_GROUP,
        LEAVE_GROUP,
        EXPIRE_MEMBERS,
        SUBSCRIBE,
        SET_TARGETS,
        RECONCILE,
        COMMIT_OFFSETS,
        DELETE_OFFSETS,
        DELETE_GROUP,
        UPGRADE_GROUP,
        CONFIGURE_GROUP,
        ACQUIRE,
        ACKNOWLEDGE,
        SET_STARTS,
        FORGET_STREAMS,
        DEFINE_TOPIC,
        CHANGE_TOPIC,
        DELETE_TOPIC,
        ADD_SUBSCRIPTION,
        CHANGE_SUBSCRIPTION,
        REMOVE_SUBSCRIPTION,
        BROADCAST,
        POSTPONE,
        REFUSE,
        CHANGE_POLICY,
        CHANGE_PARAMETER,
        IMPORT_DEFINITIONS,
        CHANGE_ACCESS,
        SEED_USER,
        END_CLIENT,
        CLAIM
    }

    Kind kind();

    /** Writes the fields, without the kind. */
    void write(Encoder out);

    /** About the memory that it takes. A request that is frequent or large should not encode itself to tell. */
    default long weight() {
        Encoder encoded = new Encoder();
        write(encoded);
        return encoded.size();
    }

    static Request<?> read(Kind kind, Decoder in) {
        return switch (kind) {
            case CATCH_UP -> new CatchUp();
            case ENQUEUE -> Enqueue.read(in);
            case DEFINE_QUEUE -> DefineQueue.read(in);
            case CHANGE_QUEUE -> ChangeQueue.read(in);
            case CLEAR_QUEUE -> ClearQueue.read(in);
            case BORROW -> Borrow.read(in);
            case SETTLE_LOANS -> SettleLoans.read(in);
            case CREATE_STREAM -> CreateStream.read(in);
            case DELETE_STREAM -> DeleteStream.read(in);
            case GROW_STREAM -> GrowStream.read(in);
            case CONFIGURE_STREAM -> ConfigureStream.read(in);
            case CONFIGURE_DEFAULTS -> ConfigureDefaults.read(in);
            case TRUNCATE -> Truncate.read(in);
            case APPEND -> Append.read(in);
            case INIT_PRODUCER -> InitProducer.read(in);
            case ENLIST -> Enlist.read(in);
            case END_TRANSACTION -> EndTransaction.read(in);
            case PAUSE_QUEUE -> PauseQueue.read(in);
            case REWIND_QUEUE -> RewindQueue.read(in);
            case START_REDRIVE -> StartRedrive.read(in);
            case CANCEL_REDRIVE -> CancelRedrive.read(in);
            case REPAIR -> Repair.read(in);
            case ANNOTATE -> Annotate.read(in);
            case JOIN_GROUP -> JoinGroup.read(in);
            case SYNC_GROUP -> SyncGroup.read(in);
            case LEAVE_GROUP -> LeaveGroup.read(in);
            case EXPIRE_MEMBERS -> ExpireMembers.read(in);
            case SUBSCRIBE -> Subscribe.read(in);
            case SET_TARGETS -> SetTargets.read(in);
            case RECONCILE -> Reconcile.read(in);
            case COMMIT_OFFSETS -> CommitOffsets.read(in);
            case DELETE_OFFSETS -> DeleteOffsets.read(in);
            case DELETE_GROUP -> DeleteGroup.read(in);
            case UPGRADE_GROUP -> UpgradeGroup.read(in);
            case CONFIGURE_GROUP -> ConfigureGroup.read(in);
            case ACQUIRE -> Acquire.read(in);
            case ACKNOWLEDGE -> Acknowledge.read(in);
            case SET_STARTS -> SetStarts.read(in);
            case FORGET_STREAMS -> ForgetStreams.read(in);
            case DEFINE_TOPIC -> DefineTopic.read(in);
            case CHANGE_TOPIC -> ChangeTopic.read(in);
            case DELETE_TOPIC -> DeleteTopic.read(in);
            case ADD_SUBSCRIPTION -> AddSubscription.read(in);
            case CHANGE_SUBSCRIPTION -> ChangeSubscription.read(in);
            case REMOVE_SUBSCRIPTION -> RemoveSubscription.read(in);
            case BROADCAST -> Broadcast.read(in);
            case POSTPONE -> Postpone.read(in);
            case REFUSE -> Refuse.read(in);
            case CHANGE_POLICY -> ChangePolicy.read(in);
            case CHANGE_PARAMETER -> ChangeParameter.read(in);
            case IMPORT_DEFINITIONS -> ImportDefinitions.read(in);
            case CHANGE_ACCESS -> ChangeAccess.read(in);
            case SEED_USER -> SeedUser.read(in);
            case CLAIM -> Claim.read(in);
            case END_CLIENT -> EndClient.read(in);
        };
    }

    /** Changes nothing. Once it is answered, this node has applied all that was confirmed anywhere before it was sent. */
    record CatchUp() implements Request<Reply.Done> {
        @Override
        public Kind kind() {
            return Kind.CATCH_UP;
        }

        @Override
        public void write(Encoder out) {}
    }
}
