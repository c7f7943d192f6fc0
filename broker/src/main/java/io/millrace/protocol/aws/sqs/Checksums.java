package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.aws.Attribute;
import io.millrace.node.access.Passwords;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The digests that SDKs compare with their own. One request uses it. */
final class Checksums {
    private static final byte TEXT = 1;
    private static final byte BINARY = 2;

    private final MessageDigest md5 = Passwords.digest("MD5");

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
}
