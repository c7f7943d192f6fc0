package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.view.StreamView;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** A stream's tags are among its settings, under a prefix that no setting has. */
final class Tags {
    private static final String PREFIX = "tag.";
    private static final Shape TAGS = Shape.map("Tags", "Tags.entry", "key", "value");
    private static final int MAX_TAGS = 50;
    private static final int MAX_KEY_LENGTH = 128;
    private static final int MAX_VALUE_LENGTH = 256;

    private Tags() {}

    static SortedMap<String, String> asSettings(Input input) {
        SortedMap<String, String> settings = new TreeMap<>();
        input.textMap(TAGS).forEach((key, value) -> {
            if (value.codePointCount(0, value.length()) > MAX_VALUE_LENGTH) {
                throw KinesisErrors.violation("Tags", "have values of at most " + MAX_VALUE_LENGTH + " characters");
            }
            settings.put(settingOf(key), value);
        });
        requireFew(settings.size());
        return settings;
    }

    static CompletableFuture<Result> add(AwsRequest request) {
        SortedMap<String, String> added = asSettings(request.input());
        return StreamActions.configure(request, stream -> {
            NavigableMap<String, String> all = of(stream);
            all.putAll(added);
            requireFew(all.size());
            return new ConfigureStream(StreamRef.withId(stream.id()), false, List.of(), added, false);
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        List<String> removed = request.input().texts(Listings.list("TagKeys")).stream()
                .map(Tags::settingOf)
                .toList();
        if (removed.isEmpty() || removed.size() > MAX_TAGS) {
            throw KinesisErrors.violation("TagKeys", "have 1 to " + MAX_TAGS + " members");
        }
        return StreamActions.configure(
                request,
                stream -> new ConfigureStream(StreamRef.withId(stream.id()), false, removed, new TreeMap<>(), false));
    }

    static CompletableFuture<Result> list(AwsRequest request) {
        String after = PREFIX + Objects.requireNonNullElse(request.input().text("ExclusiveStartTagKey"), "");
        int limit = Parameters.limit(request.input(), "Limit", MAX_TAGS);
        return Parameters.askStream(request, Tags::of).thenApply(all -> out -> {
            Map<String, String> rest = all.tailMap(after, false);
            out.structures(
                            TAGS,
                            rest.entrySet().stream().limit(limit).toList(),
                            (tag, item) -> item.text("Key", tag.getKey().substring(PREFIX.length()))
                                    .text("Value", tag.getValue()))
                    .flag("HasMoreTags", rest.size() > limit);
        });
    }

    private static NavigableMap<String, String> of(StreamView stream) {
        NavigableMap<String, String> tags = new TreeMap<>(stream.settings());
        tags.keySet().removeIf(name -> !name.startsWith(PREFIX));
        return tags;
    }

    private static String settingOf(String key) {
        if (key.isEmpty() || key.codePointCount(0, key.length()) > MAX_KEY_LENGTH) {
            throw KinesisErrors.violation("Tags", "have keys of 1 to " + MAX_KEY_LENGTH + " characters");
        }
        return PREFIX + key;
    }

    private static void requireFew(int count) {
        if (count > MAX_TAGS) {
            throw new AwsException(400, "LimitExceededException", "A stream may have " + MAX_TAGS + " tags.");
        }
    }
}
