package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsSettings;
import java.util.Arrays;
import java.util.Locale;

/** The attributes that a client can set. An empty value is one that is not set. */
enum QueueAttribute {
    VISIBILITY_TIMEOUT("VisibilityTimeout", "30"),
    MAXIMUM_MESSAGE_SIZE("MaximumMessageSize", String.valueOf(Draft.MAX_BYTES)),
    MESSAGE_RETENTION_PERIOD("MessageRetentionPeriod", "345600"),
    DELAY_SECONDS("DelaySeconds", "0"),
    RECEIVE_MESSAGE_WAIT_TIME_SECONDS("ReceiveMessageWaitTimeSeconds", "0"),
    POLICY("Policy", ""),
    REDRIVE_POLICY("RedrivePolicy", ""),
    REDRIVE_ALLOW_POLICY("RedriveAllowPolicy", ""),
    KMS_MASTER_KEY_ID("KmsMasterKeyId", ""),
    KMS_DATA_KEY_REUSE_PERIOD_SECONDS("KmsDataKeyReusePeriodSeconds", ""),
    SQS_MANAGED_SSE_ENABLED("SqsManagedSseEnabled", "false"),
    FIFO_QUEUE("FifoQueue", "false"),
    CONTENT_BASED_DEDUPLICATION("ContentBasedDeduplication", "false"),
    DEDUPLICATION_SCOPE("DeduplicationScope", "queue"),
    FIFO_THROUGHPUT_LIMIT("FifoThroughputLimit", "perQueue");

    static final int MAX_RETENTION_SECONDS = 1_209_600;
    static final String GROUP_SCOPE = "messageGroup";

    private static final int MAX_KEY_ID_LENGTH = 2_048;

    private final String awsName;
    private final String usual;

    QueueAttribute(String awsName, String usual) {
        this.awsName = awsName;
        this.usual = usual;
    }

    static QueueAttribute named(String name) {
        return Arrays.stream(values())
                .filter(attribute -> attribute.awsName.equals(name.strip()))
                .findFirst()
                .orElseThrow(() -> SqsErrors.unknownAttribute(name));
    }

    String awsName() {
        return awsName;
    }

    String usual() {
        return usual;
    }

    boolean isOnlyForFifo() {
        return compareTo(FIFO_QUEUE) >= 0;
    }

    String labelName() {
        return "sqs." + awsName;
    }

    /** The value of one that is kept as a label. */
    String label(QueueDefinition queue) {
        return queue.labels().getOrDefault(labelName(), usual);
    }

    /** Refuses a bad value, and returns a good one as it will read back. */
    String check(String value, AwsSettings settings) {
        if (value.isEmpty() && usual.isEmpty()) {
            return value;
        }
        return switch (this) {
            case VISIBILITY_TIMEOUT -> within(value, 0, Receiving.MAX_VISIBILITY_SECONDS);
            case MAXIMUM_MESSAGE_SIZE -> within(value, 1_024, Draft.MAX_BYTES);
            // AWS's least is 60, for which no test of expiry wants to wait.
            case MESSAGE_RETENTION_PERIOD -> within(value, 1, MAX_RETENTION_SECONDS);
            case DELAY_SECONDS -> within(value, 0, Draft.MAX_DELAY_SECONDS);
            case RECEIVE_MESSAGE_WAIT_TIME_SECONDS -> within(value, 0, Receiving.MAX_WAIT_SECONDS);
            case POLICY -> {
                Documents.read(this, value);
                yield value;
            }
            case REDRIVE_POLICY -> RedrivePolicy.read(value, settings).toJson(settings);
            case REDRIVE_ALLOW_POLICY -> {
                RedrivePermission.read(value);
                yield value;
            }
            case KMS_MASTER_KEY_ID -> {
                if (value.length() > MAX_KEY_ID_LENGTH) {
                    throw invalid("It may have " + MAX_KEY_ID_LENGTH + " characters.");
                }
                yield value;
            }
            case KMS_DATA_KEY_REUSE_PERIOD_SECONDS -> within(value, 60, 86_400);
            case FIFO_QUEUE -> String.valueOf(Boolean.parseBoolean(value));
            case SQS_MANAGED_SSE_ENABLED, CONTENT_BASED_DEDUPLICATION ->
                either(value.toLowerCase(Locale.ROOT), "true", "false");
            case DEDUPLICATION_SCOPE -> either(value, usual, GROUP_SCOPE);
            case FIFO_THROUGHPUT_LIMIT -> either(value, usual, "perMessageGroupId");
        };
    }

    AwsException invalid(String reason) {
        return SqsErrors.invalidAttribute(awsName, reason);
    }

    private String within(String value, int min, int max) {
        int number = value.matches("[0-9]{1,9}") ? Integer.parseInt(value) : -1;
        if (number < min || number > max) {
            throw invalid("Must be a whole number between " + min + " and " + max + ".");
        }
        return String.valueOf(number);
    }

    private String either(String value, String one, String other) {
        if (!value.equals(one) && !value.equals(other)) {
            throw invalid("Must be " + one + " or " + other + ".");
        }
        return value;
    }
}
