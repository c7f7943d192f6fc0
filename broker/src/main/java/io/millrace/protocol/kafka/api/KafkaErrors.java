package io.millrace.protocol.kafka.api;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.view.HostView;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Turns the engine's refusals into Kafka's errors. */
public final class KafkaErrors {
    private KafkaErrors() {}

    /** The error for a refusal, or for one of Kafka's own exceptions. Any other failure is thrown on, and ends the connection. */
    public static ApiError of(Throwable failure) {
        Throwable cause = Errors.maybeUnwrapException(failure);
        if (cause instanceof RefusedException refused) {
            return new ApiError(
                    of(refused.refusal().reason()), brief(refused.refusal().text()));
        }
        if (cause instanceof ApiException known) {
            return new ApiError(Errors.forException(known), brief(String.valueOf(known.getMessage())));
        }
        throw new CompletionException(cause);
    }

    /** {@link ApiError#NONE} if it succeeds. */
    public static CompletableFuture<ApiError> outcome(CompletableFuture<?> attempt) {
        return attempt.handle((result, failure) -> failure == null ? ApiError.NONE : of(failure));
    }

    /** For a partition that a query did not find. */
    public static Errors unknown(HostView host, PartitionRef partition) {
        return partition.stream().id() != 0 && host.stream(partition.stream()) == null
                ? Errors.UNKNOWN_TOPIC_ID
                : Errors.UNKNOWN_TOPIC_OR_PARTITION;
    }

    /** A message may quote a client's text, and must fit a string of the protocol. */
    private static String brief(String message) {
        return message.length() > 1_000 ? message.substring(0, 1_000) + "..." : message;
    }

    public static Errors of(Refusal.Reason reason) {
        return switch (reason) {
            case NOT_FOUND -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
            case UNKNOWN_ID -> Errors.UNKNOWN_TOPIC_ID;
            case ALREADY_EXISTS -> Errors.TOPIC_ALREADY_EXISTS;
            case NAME_TAKEN -> Errors.INVALID_TOPIC_EXCEPTION;
            case AGAINST_POLICY -> Errors.POLICY_VIOLATION;
            case BAD_SETTING -> Errors.INVALID_CONFIG;
            case BAD_PARTITION_COUNT -> Errors.INVALID_PARTITIONS;
            case BAD_RECORD -> Errors.INVALID_RECORD;
            case BAD_TIMESTAMP -> Errors.INVALID_TIMESTAMP;
            case TOO_LARGE -> Errors.MESSAGE_TOO_LARGE;
            case OUT_OF_RANGE -> Errors.OFFSET_OUT_OF_RANGE;
            case OUT_OF_SEQUENCE -> Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
            case STALE_EPOCH -> Errors.INVALID_PRODUCER_EPOCH;
            case UNKNOWN_PRODUCER -> Errors.INVALID_PRODUCER_ID_MAPPING;
            case FENCED -> Errors.PRODUCER_FENCED;
            case WRONG_TRANSACTION_STATE -> Errors.INVALID_TXN_STATE;
            case NOT_COORDINATOR -> Errors.NOT_COORDINATOR;
            case UNKNOWN_GROUP -> Errors.GROUP_ID_NOT_FOUND;
            case GROUP_IN_USE -> Errors.NON_EMPTY_GROUP;
            case GROUP_FULL -> Errors.GROUP_MAX_SIZE_REACHED;
            case UNKNOWN_MEMBER -> Errors.UNKNOWN_MEMBER_ID;
            case FENCED_INSTANCE -> Errors.FENCED_INSTANCE_ID;
            case UNRELEASED_INSTANCE -> Errors.UNRELEASED_INSTANCE_ID;
            case WRONG_GENERATION -> Errors.ILLEGAL_GENERATION;
            case REBALANCING -> Errors.REBALANCE_IN_PROGRESS;
            case NO_COMMON_PROTOCOL -> Errors.INCONSISTENT_GROUP_PROTOCOL;
            case BAD_SESSION_TIMEOUT -> Errors.INVALID_SESSION_TIMEOUT;
            case FENCED_MEMBER -> Errors.FENCED_MEMBER_EPOCH;
            case STALE_MEMBER -> Errors.STALE_MEMBER_EPOCH;
            case METADATA_TOO_LARGE -> Errors.OFFSET_METADATA_TOO_LARGE;
            case STILL_SUBSCRIBED -> Errors.GROUP_SUBSCRIBED_TO_TOPIC;
            case NOT_LOCKED -> Errors.INVALID_RECORD_STATE;
            case ACCESS_REFUSED -> Errors.TOPIC_AUTHORIZATION_FAILED;
            case GROUP_REFUSED -> Errors.GROUP_AUTHORIZATION_FAILED;
            case TRANSACTION_REFUSED -> Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
            case RESOURCE_LOCKED, IN_EXCLUSIVE_USE, PRECONDITION_FAILED, NOT_ALLOWED -> Errors.INVALID_REQUEST;
        };
    }
}
