package io.millrace.protocol.aws.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.message.Value;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a message goes once it has been received too often. To the engine, that is a delivery limit and a dead-letter route. */
record RedrivePolicy(String target, long maxReceiveCount) {
    private static final String TARGET = "deadLetterTargetArn";
    private static final String COUNT = "maxReceiveCount";
    private static final int MAX_COUNT = 1_000;
    private static final String EXCHANGE = "x-dead-letter-exchange";
    private static final String KEY = "x-dead-letter-routing-key";
    private static final String STRATEGY = "x-dead-letter-strategy";
    private static final String LIMIT = "x-delivery-limit";

    static RedrivePolicy read(String json, AwsSettings settings) {
        ObjectNode policy = Documents.read(QueueAttribute.REDRIVE_POLICY, json);
        for (String name : List.of(TARGET, COUNT)) {
            if (!policy.has(name)) {
                throw invalid(json, "Redrive policy does not contain mandatory attribute: " + name + ".");
            }
        }
        String count = policy.path(COUNT).asText();
        int receives = count.matches("[0-9]{1,9}") ? Integer.parseInt(count) : 0;
        if (receives < 1 || receives > MAX_COUNT) {
            throw invalid(
                    json,
                    "Invalid value for " + COUNT + ": " + count + ", valid values are from 1 to " + MAX_COUNT
                            + " both inclusive.");
        }
        String target = settings.resourceOf(Sqs.NAME, policy.path(TARGET).asText());
        if (target == null) {
            throw invalid(json, "Invalid value for " + TARGET + ".");
        }
        return new RedrivePolicy(target, receives);
    }

    /** Null unless the queue's arguments amount to one. */
    static @Nullable RedrivePolicy of(QueueDefinition queue) {
        String key = QueueArguments.text(queue, KEY);
        long returns = QueueArguments.number(queue, LIMIT, -1);
        boolean isDirect = "".equals(QueueArguments.text(queue, EXCHANGE));
        return isDirect && key != null && returns >= 0 && returns < Long.MAX_VALUE
                ? new RedrivePolicy(key, returns + 1)
                : null;
    }

    /** Without a policy, the arguments are taken away. */
    static Map<String, Value> toArguments(@Nullable RedrivePolicy policy) {
        Map<String, Value> arguments = new LinkedHashMap<>();
        arguments.put(EXCHANGE, policy == null ? Value.NULL : Value.of(""));
        arguments.put(KEY, policy == null ? Value.NULL : Value.of(policy.target));
        arguments.put(STRATEGY, policy == null ? Value.NULL : Value.of("at-least-once"));
        // A quorum queue has a limit unless it is told not to.
        arguments.put(LIMIT, Value.of(policy == null ? -1 : policy.maxReceiveCount - 1));
        return arguments;
    }

    String toJson(AwsSettings settings) {
        return Documents.create()
                .put(TARGET, settings.arn(Sqs.NAME, target))
                .put(COUNT, maxReceiveCount)
                .toString();
    }

    /** Refuses a target that cannot take the dead letters of this source. */
    void requireFit(@Nullable QueueDefinition found, String source, boolean fifo, AwsSettings settings) {
        if (found == null) {
            throw invalid(toJson(settings), "Dead letter target does not exist.");
        }
        if (target.equals(source)) {
            throw invalid(toJson(settings), "A queue cannot be its own dead letter target.");
        }
        if (QueueArguments.isFifo(found) != fifo) {
            throw invalid(toJson(settings), "Dead-letter queue must be same type of queue as the source.");
        }
        String permission = QueueAttribute.REDRIVE_ALLOW_POLICY.label(found);
        if (!permission.isEmpty() && !RedrivePermission.read(permission).allows(settings.arn(Sqs.NAME, source))) {
            throw invalid(
                    toJson(settings), "The RedriveAllowPolicy of the dead letter target does not allow this source.");
        }
    }

    private static AwsException invalid(String json, String reason) {
        return AwsException.invalidValue(QueueAttribute.REDRIVE_POLICY.awsName(), json, reason);
    }
}
