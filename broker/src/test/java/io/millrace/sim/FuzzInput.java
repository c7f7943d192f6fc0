package io.millrace.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Between a fuzzer's bytes and text. A build also gives each fuzz test null, for the empty input. */
public final class FuzzInput {
    private FuzzInput() {}

    public static Stream<byte[]> seeds(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8));
    }

    public static byte[] seed(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    public static byte[] bytes(byte @Nullable [] input) {
        return input == null ? new byte[0] : input;
    }

    public static String text(byte @Nullable [] input) {
        return new String(bytes(input), UTF_8);
    }
}
