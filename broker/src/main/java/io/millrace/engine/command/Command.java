package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A request to change the state. A refusal may answer any of them, and ends the session that sent it. */
public interface Command {
    /** Stored by position. */
    enum Kind {
        REGISTER,
        RETIRE,
        CONFIGURE,
        CONNECT,
        DISCONNECT,
        GRANT_WINDOW,
        OPEN_SESSION,
        CLOSE_SESSION,
        FAIL_SESSION,
        BARRIER,
        SET_PREFETCH,
        DECLARE_EXCHANGE,
        INSPECT_EXCHANGE,
        DELETE_EXCHANGE,
        DECLARE_QUEUE,
        INSPECT_QUEUE,
        DELETE_QUEUE,
        PURGE_QUEUE,
        SET_BINDING,
        PUBLISH,
        CONSUME,
        CANCEL,
        GET,
        SETTLE,
        COMMIT,
        ROLLBACK,
        ANNOUNCE,
        CALL,
        SET_CREDIT,
        REVIEW_CREDIT,
        SETTLE_RUN,
        COMMIT_ACROSS,
        ATTACH_ERROR,
        RENEW_LEASE
    }

    Kind kind();

    /** Writes the fields, without the kind. */
    default void write(Encoder out) {}

    static Command read(Kind kind, Decoder in) {
        return switch (kind) {
            case REGISTER -> Register.read(in);
            case RETIRE -> Retire.read(in);
            case CONFIGURE -> Configure.read(in);
            case CONNECT -> Connect.read(in);
            case DISCONNECT -> new Disconnect();
            case GRANT_WINDOW -> GrantWindow.read(in);
            case OPEN_SESSION -> new OpenSession(in.flag());
            case CLOSE_SESSION -> new CloseSession();
            case FAIL_SESSION -> FailSession.read(in);
            case BARRIER -> new Barrier();
            case SET_PREFETCH -> SetPrefetch.read(in);
            case DECLARE_EXCHANGE -> DeclareExchange.read(in);
            case INSPECT_EXCHANGE -> InspectExchange.read(in);
            case DELETE_EXCHANGE -> DeleteExchange.read(in);
            case DECLARE_QUEUE -> DeclareQueue.read(in);
            case INSPECT_QUEUE -> InspectQueue.read(in);
            case DELETE_QUEUE -> DeleteQueue.read(in);
            case PURGE_QUEUE -> PurgeQueue.read(in);
            case SET_BINDING -> SetBinding.read(in);
            case PUBLISH -> Publish.read(in);
            case CONSUME -> Consume.read(in);
            case CANCEL -> Cancel.read(in);
            case GET -> Get.read(in);
            case SETTLE -> Settle.read(in);
            case COMMIT -> Commit.read(in);
            case ROLLBACK -> new Rollback();
            case ANNOUNCE -> Announce.read(in);
            case CALL -> Call.read(in);
            case SET_CREDIT -> SetCredit.read(in);
            case REVIEW_CREDIT -> ReviewCredit.read(in);
            case SETTLE_RUN -> SettleRun.read(in);
            case RENEW_LEASE -> new RenewLease(in.signed());
            case ATTACH_ERROR -> AttachError.read(in);
            case COMMIT_ACROSS -> CommitAcross.read(in);
        };
    }
}
