package io.millrace.protocol.aws;

import io.millrace.message.aws.AwsText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The tags of a queue, a topic or a stream, which are among its labels or settings, and AWS's limits on them. */
public final class TagLabels {
    public static final String PREFIX = "tag.";
    public static final int MAX_TAGS = 50;
    public static final int MAX_KEY_LENGTH = 128;
    public static final int MAX_VALUE_LENGTH = 256;

    private TagLabels() {}

    public static Map<String, String> tagsAmong(Map<String, String> labels) {
        Map<String, String> tags = new LinkedHashMap<>();
        labels.forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                tags.put(name.substring(PREFIX.length()), value);
            }
        });
        return tags;
    }

    public static SortedMap<String, String> of(Map<String, String> tags) {
        SortedMap<String, String> labels = new TreeMap<>();
        tags.forEach((key, value) -> labels.put(PREFIX + key, value));
        return labels;
    }

    public static boolean areTooMany(Map<String, String> added, Map<String, String> present) {
        long fresh =
                added.keySet().stream().filter(key -> !present.containsKey(key)).count();
        return present.size() + fresh > MAX_TAGS;
    }

    public static boolean areWellFormed(Map<String, String> tags) {
        return tags.entrySet().stream()
                .allMatch(tag -> !tag.getKey().isEmpty()
                        && fits(tag.getKey(), MAX_KEY_LENGTH)
                        && fits(tag.getValue(), MAX_VALUE_LENGTH));
    }

    private static boolean fits(String text, int maxLength) {
        return text.codePointCount(0, text.length()) <= maxLength && AwsText.isAllowed(text);
    }
}
