package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.aws.AwsText;
import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the XML of the Query protocol. Names are ours; all that a client gave goes out as text. */
final class XmlOutput implements Output {
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    private final ByteBuf xml;

    XmlOutput(ByteBuf xml) {
        this.xml = xml;
    }

    void document(String root, @Nullable String namespace, Runnable content) {
        markup("<?xml version=\"1.0\" encoding=\"UTF-8\"?><" + root);
        markup(namespace == null ? ">" : " xmlns=\"" + namespace + "\">");
        content.run();
        markup("</" + root + ">");
    }

    Output element(String name, Runnable content) {
        markup("<" + name + ">");
        content.run();
        markup("</" + name + ">");
        return this;
    }

    @Override
    public Output text(String name, @Nullable String value) {
        return value == null ? this : utf8(name, allowed(value).getBytes(UTF_8));
    }

    @Override
    public Output utf8(String name, byte[] value) {
        return element(name, () -> escape(value));
    }

    @Override
    public Output flag(String name, boolean value) {
        return text(name, String.valueOf(value));
    }

    @Override
    public Output number(String name, long value) {
        return text(name, String.valueOf(value));
    }

    @Override
    public Output time(String name, long millis) {
        return text(name, Instant.ofEpochMilli(millis).toString());
    }

    @Override
    public Output structure(String name, Consumer<Output> writer) {
        return element(name, () -> writer.accept(this));
    }

    @Override
    public Output texts(Shape list, Collection<String> items) {
        return wrapped(list, () -> items.forEach(item -> text(list.item(), item)));
    }

    @Override
    public <T> Output structures(Shape list, Collection<T> items, BiConsumer<T, Output> writer) {
        return wrapped(list, () -> items.forEach(item -> element(list.item(), () -> writer.accept(item, this))));
    }

    @Override
    public Output textMap(Shape map, Map<String, String> entries) {
        return structures(
                map,
                entries.entrySet(),
                (entry, out) -> text(map.key(), entry.getKey()).text(map.value(), entry.getValue()));
    }

    @Override
    public <T> Output structureMap(Shape map, Map<String, T> entries, BiConsumer<T, Output> writer) {
        return structures(map, entries.entrySet(), (entry, out) -> {
            text(map.key(), entry.getKey());
            element(map.value(), () -> writer.accept(entry.getValue(), this));
        });
    }

    private Output wrapped(Shape shape, Runnable items) {
        String wrapper = shape.wrapper();
        if (wrapper != null) {
            return element(wrapper, items);
        }
        items.run();
        return this;
    }

    private void escape(byte[] text) {
        int from = 0;
        for (int at = 0; at < text.length; at++) {
            String entity = switch (text[at]) {
                case '&' -> "&amp;";
                case '<' -> "&lt;";
                case '>' -> "&gt;";
                case '"' -> "&quot;";
                // A parser would turn a bare one into a line feed, and so break the checksum.
                case '\r' -> "&#xD;";
                default -> null;
            };
            if (entity != null) {
                xml.writeBytes(text, from, at - from);
                markup(entity);
                from = at + 1;
            }
        }
        xml.writeBytes(text, from, text.length - from);
    }

    private void markup(String text) {
        xml.writeCharSequence(text, US_ASCII);
    }

    private static String allowed(String text) {
        if (AwsText.isAllowed(text)) {
            return text;
        }
        int[] codePoints = text.codePoints()
                .map(codePoint -> AwsText.isAllowed(codePoint) ? codePoint : REPLACEMENT_CHARACTER)
                .toArray();
        return new String(codePoints, 0, codePoints.length);
    }
}
