package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.command.Refusal;
import io.millrace.protocol.aws.AwsException;

/** Errors under the names that Kinesis's clients know. */
final class KinesisErrors {
    private KinesisErrors() {}

    static AwsException of(Refusal refusal) {
        return switch (refusal.reason()) {
            case NOT_FOUND, UNKNOWN_ID -> notFound(refusal.text());
            case ALREADY_EXISTS -> new AwsException(400, "ResourceInUseException", "The stream already exists.");
            case NAME_TAKEN -> new AwsException(400, "ResourceInUseException", refusal.text());
            case ACCESS_REFUSED, NOT_ALLOWED -> new AwsException(403, "AccessDeniedException", refusal.text());
            case AGAINST_POLICY, BAD_PARTITION_COUNT -> new AwsException(400, "LimitExceededException", refusal.text());
            default -> invalid(refusal.text());
        };
    }

    static AwsException notFound(String message) {
        return new AwsException(400, "ResourceNotFoundException", message);
    }

    static AwsException invalid(String message) {
        return new AwsException(400, "InvalidArgumentException", message);
    }

    /** A parameter is outside what the API's own model allows. */
    static AwsException violation(String parameter, String constraint) {
        return new AwsException(400, "ValidationException", "The parameter " + parameter + " must " + constraint + ".");
    }

    static AwsException unsupported(String what, String feature) {
        return invalid(what + " is refused, because Millrace does not support " + feature + ".");
    }
}
