package io.millrace.protocol.aws;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the members of an object, in JSON or CBOR. */
final class JsonOutput implements Output {
    private static final int EPOCH_TIME_TAG = 1;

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
    public Output binary(String name, byte[] value) {
        return member(name, () -> json.writeBinary(value));
    }

    /** In CBOR, Kinesis counts milliseconds where the tag's standard has seconds. */
    @Override
    public Output time(String name, long millis) {
        return member(name, () -> {
            if (json instanceof CBORGenerator cbor) {
                cbor.writeTag(EPOCH_TIME_TAG);
                cbor.writeNumber(millis);
            } else {
                json.writeNumber(BigDecimal.valueOf(millis, 3));
            }
        });
    }

    @Override
    public Output structure(String name, Consumer<Output> writer) {
        return member(name, () -> object(writer, Consumer::accept));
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
                object(item, writer);
            }
            json.writeEndArray();
        });
    }

    @Override
    public Output textMap(Shape map, Map<String, String> entries) {
        return member(map.name(), () -> object(entries, (all, out) -> all.forEach(out::text)));
    }

    @Override
    public <T> Output structureMap(Shape map, Map<String, T> entries, BiConsumer<T, Output> writer) {
        return member(map.name(), () -> {
            json.writeStartObject();
            entries.forEach((key, value) -> member(key, () -> object(value, writer)));
            json.writeEndObject();
        });
    }

    private <T> void object(T value, BiConsumer<T, Output> writer) throws IOException {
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
