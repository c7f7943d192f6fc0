package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.aws.Attribute;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The digests that SDKs compare with their own. One request uses it. */
final class Checksums {
    private static final byte TEXT = 1;
    private static final byte BINARY = 2;

    private final MessageDigest md5 = digest("MD5");

    static String sha256(byte[] body) {
        return HexFormat.of().formatHex(digest("SHA-256").digest(body));
    }

    String ofBody(byte[] body) {
        return HexFormat.of().formatHex(md5.digest(body));
    }

    /** Null if there are none. */
    @Nullable
    String ofAttributes(SortedMap<String, Attribute> attributes) {
        if (attributes.isEmpty()) {
            return null;
        }
        attributes.forEach((name, attribute) -> {
            addWithLength(name.getBytes(UTF_8));
            addWithLength(attribute.type().getBytes(UTF_8));
            md5.update(attribute.isBinary() ? BINARY : TEXT);
            addWithLength(attribute.value());
        });
        return HexFormat.of().formatHex(md5.digest());
    }

    private void addWithLength(byte[] bytes) {
        md5.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.length));
        md5.update(bytes);
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }
}
