package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * What a password is checked against.
 *
 * @param encoded in Base64, as in a definitions file; empty if no password is right
 */
public record PasswordHash(Algorithm algorithm, String encoded) {
    public static final PasswordHash NONE = new PasswordHash(Algorithm.SHA_256, "");

    /** Stored by position. */
    public enum Algorithm {
        /** Four bytes of the count of iterations, the salt, and the key. */
        PBKDF2_SHA_512,
        /** This and the following are RabbitMQ's: four bytes of salt, and the digest of those and the password. */
        SHA_256,
        SHA_512,
        MD5
    }

    @Override
    public String toString() {
        return "a hash by " + algorithm;
    }

    void write(Encoder out) {
        out.choice(algorithm).text(encoded);
    }

    static PasswordHash read(Decoder in) {
        return new PasswordHash(in.choice(Algorithm.values()), in.text());
    }
}
