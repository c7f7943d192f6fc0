package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.topic.Relabelling;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.message.aws.AwsText;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.TagLabels;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Checks and reads a topic's attributes, which are its labels of the same names. */
final class TopicAttributes {
    static final Shape MAP = Shape.map("Attributes", "Attributes.entry", "key", "value");
    static final String POLICY = "Policy";
    static final String FIFO = "FifoTopic";
    static final String MAX_SIZE = "MaximumMessageSize";
    static final int USUAL_MAX_BYTES = 256 << 10;
    static final int MAX_POLICY_BYTES = 30 << 10;

    /** Of a FIFO topic, and of one that takes more than the usual size. */
    static final int FEW_SUBSCRIPTIONS = 100;

    private static final String BY_CONTENT = "ContentBasedDeduplication";
    private static final String SCOPE = "FifoThroughputScope";
    private static final String SIGNATURE = "SignatureVersion";
    private static final String DISPLAY_NAME = "DisplayName";
    private static final int MAX_TEXT_LENGTH = 2_048;
    private static final Pattern FEEDBACK = Pattern.compile(
            "(HTTP|Firehose|Lambda|Application|SQS)(SuccessFeedback(RoleArn|SampleRate)|FailureFeedbackRoleArn)");

    private TopicAttributes() {}

    static boolean isFifo(TopicState topic) {
        return topic.labels().containsKey(FIFO);
    }

    static boolean deduplicatesByContent(TopicState topic) {
        return Boolean.parseBoolean(topic.labels().get(BY_CONTENT));
    }

    static boolean deduplicatesByGroup(TopicState topic) {
        return "MessageGroup".equals(topic.labels().get(SCOPE));
    }

    static int maxBytes(TopicState topic) {
        String given = topic.labels().get(MAX_SIZE);
        return given == null ? USUAL_MAX_BYTES : Integer.parseInt(given);
    }

    static String signatureVersion(TopicState topic) {
        return topic.labels().getOrDefault(SIGNATURE, "1");
    }

    /** Returns the value to keep, which is empty for the default. */
    static String check(String name, String value, boolean isFifo) {
        if (!isFifo && (name.equals(BY_CONTENT) || name.equals(SCOPE))) {
            if (value.isEmpty() || value.equalsIgnoreCase("false")) {
                return "";
            }
            throw SnsErrors.invalid("Attributes", name + " applies only to FIFO topics");
        }
        return switch (name) {
            case BY_CONTENT -> flag(name, value) ? "true" : "";
            case SCOPE -> oneOf(name, value, "Topic", "MessageGroup");
            case SIGNATURE -> oneOf(name, value, "1", "2");
            case "TracingConfig" -> oneOf(name, value, "PassThrough", "Active");
            case DISPLAY_NAME -> text(name, value, 100);
            case "KmsMasterKeyId" -> text(name, value, MAX_TEXT_LENGTH);
            case MAX_SIZE -> size(value);
            case POLICY -> {
                if (!value.isEmpty()) {
                    Documents.read(name, value, MAX_POLICY_BYTES);
                }
                yield value;
            }
            case DeliveryPolicy.NAME -> DeliveryPolicy.checkForTopic(value);
            case "ArchivePolicy" -> none(name, value, "archiving");
            default -> {
                if (!FEEDBACK.matcher(name).matches()) {
                    throw SnsErrors.invalid("AttributeName", "there is no attribute " + name + " that can be set");
                }
                yield text(name, value, MAX_TEXT_LENGTH);
            }
        };
    }

    static Map<String, String> show(AwsSettings settings, TopicState topic) {
        Map<String, String> shown = new TreeMap<>();
        shown.put(DISPLAY_NAME, "");
        shown.put(POLICY, Permissions.standard(settings, topic.name()));
        if (isFifo(topic)) {
            shown.put(BY_CONTENT, "false");
        }
        topic.labels().forEach((name, value) -> {
            if (!name.startsWith(TagLabels.PREFIX)) {
                shown.put(name, value);
            }
        });
        long pending = topic.subscriptions().values().stream()
                .filter(SubscriptionState::isPending)
                .count();
        shown.put(Arns.TOPIC, Arns.of(settings, topic.name()));
        shown.put("Owner", settings.account());
        shown.put("SubscriptionsConfirmed", String.valueOf(topic.subscriptions().size() - pending));
        shown.put("SubscriptionsPending", String.valueOf(pending));
        shown.put("SubscriptionsDeleted", "0");
        shown.put(DeliveryPolicy.EFFECTIVE, DeliveryPolicy.showForTopic(topic));
        return shown;
    }

    /** An empty value takes the label away. */
    static Relabelling change(String name, String value) {
        return value.isEmpty()
                ? new Relabelling(Collections.emptySortedMap(), List.of(name))
                : new Relabelling(new TreeMap<>(Map.of(name, value)), List.of());
    }

    static boolean flag(String name, String value) {
        return oneOf(name, value.toLowerCase(Locale.ROOT), "true", "false").equals("true");
    }

    /** The empty text is allowed too. */
    static String oneOf(String name, String value, String... allowed) {
        if (!value.isEmpty() && !List.of(allowed).contains(value)) {
            throw SnsErrors.invalid(
                    name + ": Invalid value [" + value + "]. Must be " + String.join(" or ", allowed) + ".");
        }
        return value;
    }

    /** Tools switch a feature off by setting an empty policy. */
    static String none(String name, String value, String feature) {
        if (!value.isEmpty() && !Documents.tryRead(value).equals(Documents.create())) {
            throw SnsErrors.unsupported(name, feature);
        }
        return "";
    }

    private static String text(String name, String value, int maxLength) {
        if (value.codePointCount(0, value.length()) > maxLength || !AwsText.isAllowed(value)) {
            throw SnsErrors.invalid(name, "it must be text of up to " + maxLength + " characters");
        }
        return value;
    }

    private static String size(String value) {
        int bytes = value.matches("[0-9]{1,7}") ? Integer.parseInt(value) : 0;
        if (!value.isEmpty() && (bytes < 1 << 10 || bytes > Notice.MAX_BYTES)) {
            throw SnsErrors.invalid(MAX_SIZE, "it must be from 1024 to " + Notice.MAX_BYTES);
        }
        return value;
    }
}
