package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.protocol.aws.AwsException;
import java.util.concurrent.CompletionException;

/** The errors that are SQS's own. */
final class SqsErrors {
    private static final String PREFIX = "AWS.SimpleQueueService.";

    private SqsErrors() {}

    static AwsException of(Refusal refusal) {
        return switch (refusal.reason()) {
            case NOT_FOUND -> noQueue();
            case IN_EXCLUSIVE_USE -> prefixed("UnsupportedOperation", refusal.text());
            case NAME_TAKEN, RESOURCE_LOCKED -> nameTaken(refusal.text());

            default -> AwsException.invalidValue(refusal.text());
        };
    }

    /** Whether a future has failed because the engine refused for this reason. */
    static boolean is(Refusal.Reason reason, Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof RefusedException refused && refused.refusal().reason() == reason;
    }

    static AwsException noQueue() {
        return new AwsException(
                        400, PREFIX + "NonExistentQueue", "QueueDoesNotExist", "The specified queue does not exist.")
                .inQuery("The specified queue does not exist for this wsdl version.");
    }

    static AwsException nameTaken(String message) {
        return new AwsException(400, "QueueAlreadyExists", "QueueNameExists", message);
    }

    static AwsException unknownAttribute(String name) {
        return new AwsException(400, "InvalidAttributeName", "Unknown Attribute " + name + ".");
    }

    static AwsException invalidAttribute(String name, String reason) {
        return new AwsException(
                400, "InvalidAttributeValue", "Invalid value for the parameter " + name + ". Reason: " + reason);
    }

    static AwsException overLimit(String message) {
        return new AwsException(403, "OverLimit", message);
    }

    static AwsException notForThisQueueType(String parameter, Object value) {
        return AwsException.invalidValue(
                parameter, value, "The request include parameter that is not valid for this queue type.");
    }

    /** One whose name in Query has the service's in front. */
    static AwsException prefixed(String type, String message) {
        return new AwsException(400, PREFIX + type, type, message);
    }
}
