package io.millrace.protocol.aws.kinesis;

import static io.millrace.protocol.aws.TagLabels.MAX_TAGS;

import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.TagLabels;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** A stream's tags are among its settings, under a prefix that no setting has. */
final class Tags {

    private static final Shape TAGS = Shape.map("Tags", "Tags.entry", "key", "value");

    private Tags() {}

    static SortedMap<String, String> asSettings(Input input) {
        return asSettings(input.textMap(TAGS), Map.of());
    }

    static CompletableFuture<Result> add(AwsRequest request) {
        Map<String, String> added = request.input().textMap(TAGS);
        if (added.isEmpty()) {
            throw KinesisErrors.violation("Tags", "have at least one member");
        }
        return StreamActions.configure(
                request,
                stream -> new ConfigureStream(
                        StreamRef.withId(stream.id()), false, List.of(), asSettings(added, of(stream)), false));
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        List<String> removed = request.input().texts(Listings.list("TagKeys")).stream()
                .map(key -> TagLabels.PREFIX + key)
                .toList();
        if (removed.isEmpty() || removed.size() > MAX_TAGS) {
            throw KinesisErrors.violation("TagKeys", "have 1 to " + MAX_TAGS + " members");
        }
        return StreamActions.configure(
                request,
                stream -> new ConfigureStream(StreamRef.withId(stream.id()), false, removed, new TreeMap<>(), false));
    }

    static CompletableFuture<Result> list(AwsRequest request) {
        String after = Objects.requireNonNullElse(request.input().text("ExclusiveStartTagKey"), "");
        int limit = Parameters.limit(request.input(), "Limit", MAX_TAGS);
        return Parameters.askStream(request, Tags::of).thenApply(all -> out -> {
            Map<String, String> rest = all.tailMap(after, false);
            out.structures(
                            TAGS,
                            rest.entrySet().stream().limit(limit).toList(),
                            (tag, item) -> item.text("Key", tag.getKey()).text("Value", tag.getValue()))
                    .flag("HasMoreTags", rest.size() > limit);
        });
    }

    private static NavigableMap<String, String> of(StreamView stream) {
        return new TreeMap<>(TagLabels.tagsAmong(stream.settings()));
    }

    private static SortedMap<String, String> asSettings(Map<String, String> added, Map<String, String> present) {
        if (TagLabels.areTooMany(added, present)) {
            throw new AwsException(400, "LimitExceededException", "A stream may have " + MAX_TAGS + " tags.");
        }
        if (!TagLabels.areWellFormed(added)) {
            throw KinesisErrors.violation(
                    "Tags",
                    "be text, with keys of 1 to " + TagLabels.MAX_KEY_LENGTH + " characters and values of up to "
                            + TagLabels.MAX_VALUE_LENGTH);
        }
        return TagLabels.of(added);
    }
}
