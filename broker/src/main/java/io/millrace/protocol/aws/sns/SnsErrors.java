package io.millrace.protocol.aws.sns;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;
import static io.millrace.engine.command.Refusal.Reason.NOT_FOUND;
import static io.millrace.engine.command.Refusal.Reason.TOO_LARGE;

import io.millrace.engine.command.Refusal;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Input;

/** Errors as SNS words them. */
final class SnsErrors {
    private SnsErrors() {}

    static AwsException invalid(String what) {
        return new AwsException(400, "InvalidParameter", "Invalid parameter: " + what);
    }

    static AwsException invalid(String parameter, String reason) {
        return invalid(parameter + " Reason: " + reason);
    }

    static AwsException unsupported(String parameter, String feature) {
        return invalid(parameter, feature + " is not supported by this server");
    }

    static AwsException noTopic() {
        return new AwsException(404, "NotFound", "Topic does not exist");
    }

    static AwsException noSubscription() {
        return new AwsException(404, "NotFound", "Subscription does not exist");
    }

    /** Refuses a parameter that is absent or empty. */
    static String required(Input input, String name) {
        String text = input.text(name);
        if (text == null || text.isEmpty()) {
            throw invalid(name, "no value for required parameter");
        }
        return text;
    }

    static AwsException of(Refusal refusal) {
        return switch (refusal.reason()) {
            case NOT_FOUND -> noTopic();
            case UNKNOWN_ID -> noSubscription();
            case AGAINST_POLICY -> new AwsException(403, "SubscriptionLimitExceeded", refusal.text());
            case TOO_LARGE -> new AwsException(403, "TopicLimitExceeded", refusal.text());
            default -> invalid(refusal.text());
        };
    }
}
