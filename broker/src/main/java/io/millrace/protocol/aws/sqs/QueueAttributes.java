package io.millrace.protocol.aws.sqs;

import static io.millrace.protocol.aws.sqs.QueueAttribute.FIFO_QUEUE;
import static io.millrace.protocol.aws.sqs.QueueAttribute.KMS_MASTER_KEY_ID;
import static io.millrace.protocol.aws.sqs.QueueAttribute.REDRIVE_POLICY;
import static io.millrace.protocol.aws.sqs.QueueAttribute.SQS_MANAGED_SSE_ENABLED;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Shape;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The attributes in a request. Those that the engine obeys become its arguments, and the others its labels. */
final class QueueAttributes {
    static final Shape SHAPE = Shape.map("Attributes", "Attribute", "Name", "Value");

    private final AwsSettings settings;
    private final Map<QueueAttribute, String> values = new EnumMap<>(QueueAttribute.class);

    QueueAttributes(AwsRequest request) {
        this.settings = request.settings();
        request.input().textMap(SHAPE).forEach((name, value) -> {
            QueueAttribute attribute = QueueAttribute.named(name);
            values.put(attribute, attribute.check(value, settings));
        });
        if (isSet(KMS_MASTER_KEY_ID) && isSet(SQS_MANAGED_SSE_ENABLED)) {
            throw new AwsException(
                    400,
                    "InvalidAttributeName",
                    "You can use one type of server-side encryption (SSE) at one time."
                            + " You can either enable KMS SSE or SQS SSE.");
        }
    }

    /** The value that a queue has, whichever protocol has made it. */
    static String valueOf(QueueAttribute attribute, QueueDefinition queue, AwsSettings settings) {
        return switch (attribute) {
            case FIFO_QUEUE -> String.valueOf(QueueArguments.isFifo(queue));
            case DELAY_SECONDS -> seconds(queue, QueueArguments.DELAY, 0);
            case MESSAGE_RETENTION_PERIOD -> seconds(queue, QueueArguments.TTL, QueueAttribute.MAX_RETENTION_SECONDS);
            case DEDUPLICATION_SCOPE ->
                "group".equals(QueueArguments.text(queue, QueueArguments.DEDUPLICATION_SCOPE))
                        ? QueueAttribute.GROUP_SCOPE
                        : attribute.usual();
            case REDRIVE_POLICY -> {
                RedrivePolicy policy = RedrivePolicy.of(queue);
                yield policy == null ? "" : policy.toJson(settings);
            }
            default -> attribute.label(queue);
        };
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    boolean asksForFifo() {
        return isSet(FIFO_QUEUE);
    }

    @Nullable
    RedrivePolicy redrivePolicy() {
        return isSet(REDRIVE_POLICY) ? RedrivePolicy.read(requireNonNull(values.get(REDRIVE_POLICY)), settings) : null;
    }

    void requireFit(boolean fifo) {
        if (values.containsKey(FIFO_QUEUE) && asksForFifo() != fifo) {
            throw FIFO_QUEUE.invalid("Modifying queue type is not supported.");
        }
        for (QueueAttribute attribute : values.keySet()) {
            if (attribute.isOnlyForFifo() && attribute != FIFO_QUEUE && !fifo) {
                throw SqsErrors.unknownAttribute(attribute.awsName());
            }
        }
    }

    /** A repeated CreateQueue must agree in those that it gives. */
    void requireSameAs(QueueDefinition queue) {
        values.forEach((attribute, value) -> {
            if (!value.equals(valueOf(attribute, queue, settings))) {
                throw SqsErrors.nameTaken(
                        "A queue already exists with the same name and a different value for attribute "
                                + attribute.awsName());
            }
        });
    }

    /** With what a queue of SQS does unasked, and with its tags. */
    QueueChange toChangeForNewQueue(SortedMap<String, String> tags) {
        Map<QueueAttribute, String> all = new EnumMap<>(values);
        all.putIfAbsent(QueueAttribute.MESSAGE_RETENTION_PERIOD, QueueAttribute.MESSAGE_RETENTION_PERIOD.usual());
        QueueChange change = toChange(all);
        change.labels().putAll(tags);
        return change;
    }

    QueueChange toChange() {
        return toChange(values);
    }

    private QueueChange toChange(Map<QueueAttribute, String> given) {
        Map<String, Value> arguments = new LinkedHashMap<>();
        SortedMap<String, String> labels = new TreeMap<>();
        List<String> removed = new ArrayList<>();
        given.forEach((attribute, value) -> {
            switch (attribute) {
                case FIFO_QUEUE -> {}
                case DELAY_SECONDS -> arguments.put(QueueArguments.DELAY, millis(value));
                case MESSAGE_RETENTION_PERIOD -> {
                    arguments.put(QueueArguments.TTL, millis(value));
                    arguments.put(QueueArguments.EXPIRY_ACTION, Value.of("drop"));
                }
                case DEDUPLICATION_SCOPE ->
                    arguments.put(
                            QueueArguments.DEDUPLICATION_SCOPE,
                            Value.of(value.equals(QueueAttribute.GROUP_SCOPE) ? "group" : "queue"));
                case REDRIVE_POLICY -> arguments.putAll(RedrivePolicy.toArguments(redrivePolicy()));
                default -> {
                    if (value.isEmpty()) {
                        removed.add(attribute.labelName());
                    } else {
                        labels.put(attribute.labelName(), value);
                    }
                }
            }
        });
        // Either kind of encryption replaces the other.
        if (isSet(KMS_MASTER_KEY_ID)) {
            removed.add(SQS_MANAGED_SSE_ENABLED.labelName());
        } else if (isSet(SQS_MANAGED_SSE_ENABLED)) {
            removed.add(KMS_MASTER_KEY_ID.labelName());
        }
        return new QueueChange(new Fields(arguments), labels, removed);
    }

    private boolean isSet(QueueAttribute attribute) {
        return !values.getOrDefault(attribute, attribute.usual()).equals(attribute.usual());
    }

    private static Value millis(String seconds) {
        return Value.of(1000 * Long.parseLong(seconds));
    }

    private static String seconds(QueueDefinition queue, String argument, long otherwise) {
        return String.valueOf(QueueArguments.number(queue, argument, 1000 * otherwise) / 1000);
    }
}
