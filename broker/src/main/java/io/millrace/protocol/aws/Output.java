package io.millrace.protocol.aws;

import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the members of a structure in a response. A null value is left out. */
public interface Output {
    Output text(String name, @Nullable String value);

    /** For text that is already in UTF-8, and has only characters that XML allows. */
    Output utf8(String name, byte[] value);

    Output flag(String name, boolean value);

    Output number(String name, long value);

    Output time(String name, long millis);

    Output structure(String name, Consumer<Output> writer);

    Output texts(Shape list, Collection<String> items);

    <T> Output structures(Shape list, Collection<T> items, BiConsumer<T, Output> writer);

    Output textMap(Shape map, Map<String, String> entries);

    <T> Output structureMap(Shape map, Map<String, T> entries, BiConsumer<T, Output> writer);

    default Output binary(String name, byte[] value) {
        return utf8(name, Base64.getEncoder().encode(value));
    }
}
