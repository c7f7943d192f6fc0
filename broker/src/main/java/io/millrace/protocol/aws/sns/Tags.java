package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.Relabelling;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.TagLabels;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;

/** A topic's tags, which are among its labels. */
final class Tags {

    private static final Shape TAGS = Shape.map("Tags", "Tags.member", "Key", "Value");
    private static final Shape KEYS = Shape.list("TagKeys", "TagKeys.member");

    private Tags() {}

    static CompletableFuture<Result> add(AwsRequest request) {
        return topic(request)
                .thenCompose(topic ->
                        change(request, topic, new Relabelling(toLabels(request.input(), of(topic)), List.of())));
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        return topic(request).thenCompose(topic -> {
            List<String> labels = request.input().texts(KEYS).stream()
                    .filter(of(topic)::containsKey)
                    .map(key -> TagLabels.PREFIX + key)
                    .toList();
            return change(request, topic, new Relabelling(Collections.emptySortedMap(), labels));
        });
    }

    static CompletableFuture<Result> list(AwsRequest request) {
        return topic(request).thenApply(topic -> out -> out.textMap(TAGS, of(topic)));
    }

    static SortedMap<String, String> toLabels(Input input, Map<String, String> present) {
        Map<String, String> tags = input.textMap(TAGS);
        if (TagLabels.areTooMany(tags, present)) {
            throw new AwsException(
                    400, "TagLimitExceeded", "Could not complete request: tag quota of per resource exceeded");
        }
        if (!TagLabels.areWellFormed(tags)) {
            throw SnsErrors.invalid(
                    "Tags",
                    "a key must be text of 1 to " + TagLabels.MAX_KEY_LENGTH + " characters, and a value of up to "
                            + TagLabels.MAX_VALUE_LENGTH);
        }
        return TagLabels.of(tags);
    }

    private static Map<String, String> of(TopicState topic) {
        return TagLabels.tagsAmong(topic.labels());
    }

    private static CompletableFuture<TopicState> topic(AwsRequest request) {
        String name = request.settings().resourceOf(Sns.NAME, SnsErrors.required(request.input(), "ResourceArn"));
        return Arns.find(request, name == null || !Arns.isTopicName(name) ? "" : name)
                .thenApply(topic ->
                        topic.orElseThrow(() -> new AwsException(404, "ResourceNotFound", "Resource does not exist")));
    }

    /** Clients expect an empty result, rather than none. */
    private static CompletableFuture<Result> change(AwsRequest request, TopicState topic, Relabelling labels) {
        return request.caller().call(new ChangeTopic(topic.name(), labels)).thenApply(done -> out -> {});
    }
}
