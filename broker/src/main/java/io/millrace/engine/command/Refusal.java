package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Why a request was not carried out, in words that tell its sender what to change. */
public record Refusal(Reason reason, String text) implements Reply {
    /** Stored by position. */
    public enum Reason {
        NOT_FOUND,
        ACCESS_REFUSED,
        RESOURCE_LOCKED,
        PRECONDITION_FAILED,
        NOT_ALLOWED,
        UNKNOWN_ID,
        ALREADY_EXISTS,
        /** Another kind of thing has the name. */
        NAME_TAKEN,
        /** The operator's or the stream's rules forbid it. */
        AGAINST_POLICY,
        BAD_SETTING,
        BAD_PARTITION_COUNT,
        BAD_RECORD,
        BAD_TIMESTAMP,
        TOO_LARGE,
        OUT_OF_RANGE,
        OUT_OF_SEQUENCE,
        STALE_EPOCH,
        UNKNOWN_PRODUCER,
        FENCED,
        WRONG_TRANSACTION_STATE,
        NOT_COORDINATOR,
        UNKNOWN_GROUP,
        GROUP_IN_USE,
        GROUP_FULL,
        UNKNOWN_MEMBER,
        FENCED_INSTANCE,
        UNRELEASED_INSTANCE,
        WRONG_GENERATION,
        REBALANCING,
        NO_COMMON_PROTOCOL,
        BAD_SESSION_TIMEOUT,
        FENCED_MEMBER,
        STALE_MEMBER,
        METADATA_TOO_LARGE,
        STILL_SUBSCRIBED,
        NOT_LOCKED,
        /** Like {@link #ACCESS_REFUSED}, for the name of a group. */
        GROUP_REFUSED,
        /** Likewise for the name of a transaction. */
        TRANSACTION_REFUSED,
        /** The queue serves one consumer at a time, and not this one. */
        IN_EXCLUSIVE_USE;

        public RefusedException because(String text) {
            return new RefusedException(new Refusal(this, text));
        }
    }

    /** It leaves out the wording, which a release may improve. */
    @Override
    public long fingerprint() {
        return reason.name().hashCode();
    }

    void write(Encoder out) {
        out.choice(reason).text(text);
    }

    static Refusal read(Decoder in) {
        return new Refusal(in.choice(Reason.values()), in.text());
    }
}
