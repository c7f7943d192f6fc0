package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a message was sent.
 *
 * @param copyKeys further routing keys, which receivers may see
 * @param blindKeys further routing keys, which they may not
 */
public record Address(String exchange, String key, List<String> copyKeys, List<String> blindKeys) {
    public Address(String exchange, String key) {
        this(exchange, key, List.of(), List.of());
    }

    public boolean hasOneKey() {
        return copyKeys.isEmpty() && blindKeys.isEmpty();
    }

    public List<String> visibleKeys() {
        return Stream.concat(Stream.of(key), copyKeys.stream()).toList();
    }

    public List<String> allKeys() {
        return hasOneKey()
                ? List.of(key)
                : Stream.concat(visibleKeys().stream(), blindKeys.stream())
                        .distinct()
                        .toList();
    }

    /** An estimate of the memory that it takes. */
    int weight() {
        return exchange.length() + key.length() + (hasOneKey() ? 0 : weight(copyKeys) + weight(blindKeys));
    }

    static int weight(List<String> keys) {
        return keys.stream().mapToInt(key -> 48 + key.length()).sum();
    }

    void write(Encoder out) {
        out.text(exchange).text(key).flag(!hasOneKey());
        if (!hasOneKey()) {
            out.texts(copyKeys).texts(blindKeys);
        }
    }

    static Address read(Decoder in) {
        String exchange = in.text();
        String key = in.text();
        return in.flag() ? new Address(exchange, key, in.texts(), in.texts()) : new Address(exchange, key);
    }
}
