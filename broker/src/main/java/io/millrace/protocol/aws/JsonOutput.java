package io.millrace.protocol.aws;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes the members of a JSON object. */
final class JsonOutput implements Output {
    private interface Writing {
        void run() throws IOException;
    }

    private final JsonGenerator json;

    JsonOutput(JsonGenerator json) {
        this.json = json;
    }

    @Override
    public Output text(String name, @Nullable String value) {
        return value == null ? this : member(name, () -> json.writeString(value));
    }

    @Override
    public Output utf8(String name, byte[] value) {
        return member(name, () -> json.writeUTF8String(value, 0, value.length));
    }

    @Override
    public Output flag(String name, boolean value) {
        return member(name, () -> json.writeBoolean(value));
    }

    @Override
    public Output number(String name, long value) {
        return member(name, () -> json.writeNumber(value));
    }

    @Override
    public Output texts(Shape list, Collection<String> items) {
        return member(list.name(), () -> json.writeArray(items.toArray(String[]::new), 0, items.size()));
    }

    @Override
    public <T> Output structures(Shape list, Collection<T> items, BiConsumer<T, Output> writer) {
        return member(list.name(), () -> {
            json.writeStartArray();
            for (T item : items) {
                structure(item, writer);
            }
            json.writeEndArray();
        });
    }

    @Override
    public Output textMap(Shape map, Map<String, String> entries) {
        return member(map.name(), () -> structure(entries, (all, out) -> all.forEach(out::text)));
    }

    @Override
    public <T> Output structureMap(Shape map, Map<String, T> entries, BiConsumer<T, Output> writer) {
        return member(map.name(), () -> {
            json.writeStartObject();
            entries.forEach((key, value) -> member(key, () -> structure(value, writer)));
            json.writeEndObject();
        });
    }

    private <T> void structure(T value, BiConsumer<T, Output> writer) throws IOException {
        json.writeStartObject();
        writer.accept(value, this);
        json.writeEndObject();
    }

    private Output member(String name, Writing value) {
        try {
            json.writeFieldName(name);
            value.run();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
