package io.millrace.protocol.aws;

import org.jspecify.annotations.Nullable;

/**
 * The names of a list or a map, which differ between the protocols.
 *
 * @param name in JSON
 * @param path in Query, up to the number: {@code AttributeName} if it is flattened, else such as {@code Tags.member}
 * @param key the name of a map's keys in Query
 * @param value the name of a map's values in Query
 */
public record Shape(String name, String path, String key, String value) {
    public static Shape list(String name, String path) {
        return new Shape(name, path, "", "");
    }

    public static Shape map(String name, String path, String key, String value) {
        return new Shape(name, path, key, value);
    }

    /** The element around all items; null if it is flattened. */
    @Nullable
    String wrapper() {
        int dot = path.indexOf('.');
        return dot < 0 ? null : path.substring(0, dot);
    }

    /** The element of each item. */
    String item() {
        return path.substring(path.indexOf('.') + 1);
    }
}
