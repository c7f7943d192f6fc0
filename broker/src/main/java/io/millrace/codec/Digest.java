package io.millrace.codec;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** 126 bits of a text's SHA-256, which stand for it in the keys of the table. Neither half is negative. */
public record Digest(long high, long low) {
    public static Digest of(byte[] text) {
        try {
            ByteBuffer hash =
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text));
            return new Digest(hash.getLong() >>> 1, hash.getLong() >>> 1);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
