package io.millrace.node.browse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.queue.MessageState;
import io.millrace.message.Excerpt;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import io.netty.buffer.Unpooled;
import io.netty.buffer.search.AbstractSearchProcessorFactory;
import io.netty.buffer.search.SearchProcessor;
import io.netty.buffer.search.SearchProcessorFactory;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Which messages are meant. All its parts must match, and one that is empty always does.
 *
 * @param text is in the body, an id or a header, whatever the case of its ASCII letters
 * @param headers have exactly these values
 * @param id is the message's id or its correlation id
 * @param cause a {@link Cause#kind}, in which {@link #NONE} asks for an empty part
 */
public record Filter(Set<MessageState> states, String text, Map<String, String> headers, String id, Cause cause) {
    public static final String NONE = "-";

    public static Filter of(Set<MessageState> states) {
        return new Filter(states, "", Map.of(), "", new Cause("", "", ""));
    }

    /** For one thread at a time. It may read the body. */
    BiPredicate<Sighting, Excerpt> matcher() {
        if (equals(of(states))) {
            return (sighting, source) -> true;
        }
        SearchProcessorFactory search = text.isEmpty()
                ? null
                : AbstractSearchProcessorFactory.newKmpSearchProcessorFactory(folded(text.getBytes(UTF_8)));
        return (sighting, source) -> {
            Neutral properties = sighting.message().envelope().neutral();
            return matches(sighting, properties)
                    && (search == null
                            || texts(sighting, properties).anyMatch(each -> contains(each.getBytes(UTF_8), search))
                            || contains(source.start(sighting.message().body(), Integer.MAX_VALUE), search));
        };
    }

    private boolean matches(Sighting sighting, Neutral properties) {
        return (id.isEmpty() || id.equals(properties.id()) || id.equals(properties.correlationId()))
                && headers.entrySet().stream().allMatch(wanted -> {
                    Value header = properties.headers().get(wanted.getKey());
                    return header != null && wanted.getValue().equals(header.toString());
                })
                && ((cause.isEmpty() && cause.source().isEmpty())
                        || hasCause(Cause.of(sighting, properties.headers()).kind()));
    }

    private boolean hasCause(Cause actual) {
        return fits(cause.reason(), actual.reason())
                && fits(cause.source(), actual.source())
                && fits(cause.error(), actual.error());
    }

    private static boolean fits(String wanted, String actual) {
        return wanted.isEmpty() || wanted.equals(actual.isEmpty() ? NONE : actual);
    }

    private static Stream<String> texts(Sighting sighting, Neutral properties) {
        return Stream.concat(
                Stream.of(properties.id(), properties.correlationId(), sighting.error())
                        .filter(Objects::nonNull),
                properties.headers().entries().values().stream().map(Value::toString));
    }

    /** In time that is linear in the bytes, whatever the text. */
    private static boolean contains(byte[] bytes, SearchProcessorFactory search) {
        SearchProcessor processor = search.newSearchProcessor();
        return Unpooled.wrappedBuffer(bytes).forEachByte(next -> processor.process(folded(next))) >= 0;
    }

    private static byte[] folded(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = folded(bytes[i]);
        }
        return bytes;
    }

    private static byte folded(byte letter) {
        return letter >= 'A' && letter <= 'Z' ? (byte) (letter + 'a' - 'A') : letter;
    }
}
