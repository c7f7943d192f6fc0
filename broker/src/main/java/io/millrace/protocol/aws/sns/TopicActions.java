package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.DeleteTopic;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Creates, shows, changes and deletes topics. */
final class TopicActions {
    private static final int FIFO_WINDOW_MILLIS = 300_000;

    private TopicActions() {}

    static CompletableFuture<Result> create(AwsRequest request) {
        Input input = request.input();
        String name = SnsErrors.required(input, "Name");
        Map<String, String> given = input.textMap(TopicAttributes.MAP);
        boolean isFifo = TopicAttributes.flag(TopicAttributes.FIFO, given.getOrDefault(TopicAttributes.FIFO, ""));
        if (!Arns.isTopicName(name) || name.endsWith(Arns.FIFO_SUFFIX) != isFifo) {
            throw SnsErrors.invalid(
                    "Topic Name",
                    "it may have up to 255 ASCII letters, digits, hyphens and underscores,"
                            + " and must end with .fifo if, and only if, the attribute FifoTopic is true");
        }
        TopicAttributes.none(
                "DataProtectionPolicy",
                Objects.requireNonNullElse(input.text("DataProtectionPolicy"), ""),
                "data protection");

        NavigableMap<String, String> attributes = new TreeMap<>();
        attributes.put(TopicAttributes.FIFO, isFifo ? "true" : "");
        given.forEach(
                (key, value) -> attributes.computeIfAbsent(key, absent -> TopicAttributes.check(key, value, isFifo)));
        SortedMap<String, String> tags = Tags.toLabels(input, Map.of());
        NavigableMap<String, String> labels = new TreeMap<>(attributes);
        labels.values().removeIf(String::isEmpty);
        labels.putAll(tags);
        return request.caller()
                .call(new DefineTopic(name, labels, isFifo ? FIFO_WINDOW_MILLIS : 0))
                .thenApply(topic -> {
                    requireSame("Attributes", attributes, topic);
                    requireSame("Tags", tags, topic);
                    return out -> out.text(Arns.TOPIC, Arns.of(request.settings(), name));
                });
    }

    static CompletableFuture<Result> delete(AwsRequest request) {
        return request.caller()
                .call(new DeleteTopic(Arns.topicName(request, Arns.TOPIC)))
                .thenApply(done -> Result.NONE);
    }

    static CompletableFuture<Result> getAttributes(AwsRequest request) {
        return Arns.topic(request, Arns.TOPIC)
                .thenApply(topic -> TopicAttributes.show(request.settings(), topic))
                .thenApply(shown -> out -> out.textMap(TopicAttributes.MAP, shown));
    }

    static CompletableFuture<Result> setAttribute(AwsRequest request) {
        String name = SnsErrors.required(request.input(), "AttributeName");
        String value = Objects.requireNonNullElse(request.input().text("AttributeValue"), "");
        return Arns.topic(request, Arns.TOPIC).thenCompose(topic -> set(request, topic, name, value));
    }

    static CompletableFuture<Result> set(AwsRequest request, TopicState topic, String name, String value) {
        String kept = TopicAttributes.check(name, value, TopicAttributes.isFifo(topic));
        if (name.equals(TopicAttributes.MAX_SIZE)
                && !kept.isEmpty()
                && Integer.parseInt(kept) > TopicAttributes.USUAL_MAX_BYTES
                && (topic.subscriptions().size() > TopicAttributes.FEW_SUBSCRIPTIONS
                        || topic.subscriptions().values().stream().anyMatch(SubscriptionState::hasMailbox))) {
            throw SnsErrors.invalid(
                    name,
                    "above 256 KiB, a topic may have only " + TopicAttributes.FEW_SUBSCRIPTIONS
                            + " subscriptions, all of SQS");
        }
        return request.caller()
                .call(new ChangeTopic(topic.name(), TopicAttributes.change(name, kept)))
                .thenApply(done -> Result.NONE);
    }

    private static void requireSame(String parameter, Map<String, String> wanted, TopicState topic) {
        wanted.forEach((name, value) -> {
            if (!topic.labels().getOrDefault(name, "").equals(value)) {
                throw SnsErrors.invalid(
                        parameter, "Topic already exists with different " + parameter.toLowerCase(Locale.ROOT));
            }
        });
    }
}
