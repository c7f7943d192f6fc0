package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Digest;
import io.millrace.codec.Printable;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A link, with the names that follow from its definition.
 *
 * @param cluster the identity of the cluster that runs it
 * @param owner the user who set it up
 */
record Plan(long cluster, String virtualHost, String name, String owner, Definition definition) {
    private static final int MAX_STEM_LENGTH = 50;

    /** Of the queue, the stream or the exchange. */
    String sourceName() {
        End source = definition.source();
        return Objects.requireNonNullElse(source.queue(), source.exchange());
    }

    /**
     * A durable queue at the source, which stores an exchange's messages, or keeps the place in a stream, while the link is down. No
     * other link, binding or start comes to have the same. It is empty for a link from a queue.
     */
    String ownQueue() {
        Value start = definition.streamStart();
        if (start == null && definition.source().exchange() == null) {
            return "";
        }
        String whole = List.of(cluster, virtualHost, name, sourceName(), start == null ? sourceKey() : List.of(start))
                .toString();
        return stem() + "." + Long.toHexString(Digest.of(whole.getBytes(UTF_8)).high());
    }

    String sourceKey() {
        return Objects.requireNonNullElse(definition.source().key(), "");
    }

    /** At the destination. */
    String loopedQueue() {
        return stem() + ".looped";
    }

    Fields forwardHeader() {
        Map<String, Value> fields = new LinkedHashMap<>();
        fields.put("shovelled-by", Value.of(Long.toHexString(cluster)));
        fields.put("shovel-type", Value.of("dynamic"));
        fields.put("shovel-name", Value.of(name));
        fields.put("shovel-vhost", Value.of(virtualHost));
        definition.source().describe(0).forEach((key, text) -> fields.put("src-" + key, Value.of(text)));
        definition.destination().describe(0).forEach((key, text) -> fields.put("dest-" + key, Value.of(text)));
        return new Fields(fields);
    }

    @Override
    public String toString() {
        return "link '" + Printable.of(name) + "' in vhost '" + Printable.of(virtualHost) + "'";
    }

    private String stem() {
        return "link."
                + name.codePoints()
                        .limit(MAX_STEM_LENGTH)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
    }
}
