package io.millrace.message.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The value of a message attribute.
 *
 * @param type String, Number or Binary, perhaps with a dot and a label of the sender's own
 * @param value in UTF-8, unless it is binary
 */
public record Attribute(String type, byte[] value) {
    public static final String STRING = "String";
    public static final String NUMBER = "Number";
    public static final String BINARY = "Binary";

    public static Attribute of(String type, String text) {
        return new Attribute(type, text.getBytes(UTF_8));
    }

    public boolean isBinary() {
        return type.startsWith(BINARY);
    }

    public boolean isNumber() {
        return type.startsWith(NUMBER);
    }

    public String text() {
        return new String(value, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attribute that && type.equals(that.type) && Arrays.equals(value, that.value);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(value);
    }
}
