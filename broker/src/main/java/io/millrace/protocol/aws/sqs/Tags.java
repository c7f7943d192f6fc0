package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.message.Fields;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.TagLabels;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** A queue's tags, which are among its labels. */
final class Tags {
    private static final Shape TAGS = Shape.map("Tags", "Tag", "Key", "Value");
    private static final Shape TAGS_OF_NEW_QUEUE = Shape.map("tags", "Tag", "Key", "Value");
    private static final Shape KEYS = Shape.list("TagKeys", "TagKey");

    private Tags() {}

    static SortedMap<String, String> ofNewQueue(Input input) {
        return toLabels(input.textMap(TAGS_OF_NEW_QUEUE), Map.of());
    }

    static CompletableFuture<Result> add(AwsRequest request) {
        return QueueActions.definition(request).thenCompose(queue -> {
            Map<String, String> tags = request.input().textMap(TAGS);
            if (tags.isEmpty()) {
                throw AwsException.missing(TAGS.name());
            }
            return QueueActions.change(
                    request, queue, new QueueChange(Fields.EMPTY, toLabels(tags, of(queue)), List.of()));
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        return QueueActions.definition(request).thenCompose(queue -> {
            List<String> keys = request.input().texts(KEYS);
            if (keys.isEmpty()) {
                throw AwsException.missing(KEYS.name());
            }
            List<String> labels = keys.stream()
                    .map(key -> TagLabels.PREFIX + key)
                    .filter(label -> queue.labels().containsKey(label))
                    .toList();
            return QueueActions.change(request, queue, new QueueChange(Fields.EMPTY, new TreeMap<>(), labels));
        });
    }

    static CompletableFuture<Result> list(AwsRequest request) {
        return QueueActions.definition(request).thenApply(Tags::of).thenApply(tags -> out -> {
            if (!tags.isEmpty()) {
                out.textMap(TAGS, tags);
            }
        });
    }

    private static Map<String, String> of(QueueDefinition queue) {
        return TagLabels.tagsAmong(queue.labels());
    }

    private static SortedMap<String, String> toLabels(Map<String, String> tags, Map<String, String> present) {
        if (TagLabels.areTooMany(tags, present)) {
            throw AwsException.invalidValue("Too many tags added for queue. It may have " + TagLabels.MAX_TAGS + ".");
        }
        if (!TagLabels.areWellFormed(tags)) {
            throw AwsException.invalidValue("A tag's key must be text of 1 to " + TagLabels.MAX_KEY_LENGTH
                    + " characters, and its value of up to " + TagLabels.MAX_VALUE_LENGTH + ".");
        }
        return TagLabels.of(tags);
    }
}
