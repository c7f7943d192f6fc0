package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Named values in the order in which they were given. Nobody changes the map once it is wrapped. */
public record Fields(Map<String, Value> entries) implements Value {
    public static final Fields EMPTY = new Fields(Collections.emptyMap());

    private static final int MIN_ENTRY_BYTES = 96;
    private static final int ITEM_BYTES = 32;

    public @Nullable Value get(String name) {
        return entries.get(name);
    }

    public Fields with(String name, Value value) {
        Map<String, Value> copy = new LinkedHashMap<>(entries);
        copy.put(name, value);
        return new Fields(copy);
    }

    public Fields withAll(Fields others) {
        Map<String, Value> copy = new LinkedHashMap<>(entries);
        copy.putAll(others.entries);
        return new Fields(copy);
    }

    public Fields without(String name) {
        Map<String, Value> copy = new LinkedHashMap<>(entries);
        copy.remove(name);
        return new Fields(copy);
    }

    /** An estimate of the memory that it takes. */
    int weight() {
        int weight = 0;
        for (Map.Entry<String, Value> entry : entries.entrySet()) {
            weight += Math.max(MIN_ENTRY_BYTES, entry.getKey().length() + weight(entry.getValue()));
        }
        return weight;
    }

    private static int weight(Value value) {
        if (value instanceof Array array) {
            return array.items().stream()
                    .mapToInt(item -> ITEM_BYTES + weight(item))
                    .sum();
        }
        return value instanceof Fields table
                ? table.weight()
                : value instanceof Octets octets ? octets.bytes().length : 0;
    }

    @Override
    public Type type() {
        return Type.TABLE;
    }

    @Override
    public Fields canonical() {
        if (entries.isEmpty()) {
            return EMPTY;
        }
        Map<String, Value> sorted = new TreeMap<>();
        entries.forEach((name, value) -> sorted.put(name, value.canonical()));
        return new Fields(sorted);
    }

    @Override
    public void write(Encoder out) {
        out.choice(Type.TABLE).number(entries.size());
        entries.forEach((name, value) -> value.write(out.text(name)));
    }

    public static Fields read(Decoder in) {
        if (Value.read(in, 0) instanceof Fields fields) {
            return fields;
        }
        throw new MalformedException("a table was expected");
    }

    static Fields readEntries(Decoder in, int depth) {
        int size = in.count();
        if (size == 0) {
            return EMPTY;
        }
        Map<String, Value> entries = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) {
            entries.put(in.text(), Value.read(in, depth + 1));
        }
        return new Fields(entries);
    }

    @Override
    public String toString() {
        return entries.toString();
    }
}
