package io.millrace.node.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.access.Password;
import io.millrace.engine.command.access.PasswordHash;
import io.millrace.engine.command.access.ScramCredential;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Makes and checks the hashes of passwords. Both are slow on purpose, so keep them off event loops and the engine's thread. */
public final class Passwords {
    /** The range that Kafka's clients accept. */
    public static final int MIN_SCRAM_ITERATIONS = 4_096;

    public static final int MAX_SCRAM_ITERATIONS = 16_384;
    public static final int USUAL_ITERATIONS = 210_000;
    public static final int MAX_ITERATIONS = 10_000_000;

    private static final int SALT_BYTES = 16;
    private static final int KEY_BYTES = 64;
    private static final int SHORT_SALT_BYTES = 4;

    private Passwords() {}

    public static Password hash(String password, int iterations) {

        return new Password(
                slowHash(password, randomBytes(SALT_BYTES), iterations),
                Stream.of(ScramCredential.Mechanism.values())
                        .map(each -> scram(each, password, scramIterations(iterations)))
                        .toList());
    }

    public static boolean isScramIterations(long iterations) {
        return iterations >= MIN_SCRAM_ITERATIONS && iterations <= MAX_SCRAM_ITERATIONS;
    }

    /** Only for a password that is no secret. */
    public static PasswordHash quickHash(String password) {
        return quickHash(PasswordHash.Algorithm.SHA_256, password, new byte[SHORT_SALT_BYTES]);
    }

    public static boolean isSlow(PasswordHash hash) {
        return hash.algorithm() == PasswordHash.Algorithm.PBKDF2_SHA_512;
    }

    /** Whether some password could match it. */
    public static boolean isWellFormed(PasswordHash hash) {
        byte[] bytes;
        try {
            bytes = decode(hash.encoded());
        } catch (IllegalArgumentException notBase64) {
            return false;
        }
        if (!isSlow(hash)) {
            return bytes.length == SHORT_SALT_BYTES + digestOf(hash.algorithm()).getDigestLength();
        }
        int iterations = bytes.length == Integer.BYTES + SALT_BYTES + KEY_BYTES
                ? ByteBuffer.wrap(bytes).getInt()
                : 0;
        return iterations > 0 && iterations <= MAX_ITERATIONS;
    }

    public static boolean matches(PasswordHash hash, String password) {
        if (password.isEmpty() || !isWellFormed(hash)) {
            return false;
        }
        byte[] stored = decode(hash.encoded());
        PasswordHash again = isSlow(hash)
                ? slowHash(
                        password,
                        Arrays.copyOfRange(stored, Integer.BYTES, Integer.BYTES + SALT_BYTES),
                        ByteBuffer.wrap(stored).getInt())
                : quickHash(hash.algorithm(), password, Arrays.copyOf(stored, SHORT_SALT_BYTES));
        return MessageDigest.isEqual(stored, decode(again.encoded()));
    }

    public static ScramCredential scram(ScramCredential.Mechanism mechanism, String password, int iterations) {
        byte[] salt = randomBytes(SALT_BYTES);
        return scram(mechanism, salt, iterations, pbkdf2(mechanism.bits(), password, salt, iterations));
    }

    /** From a password that its owner has salted already. */
    public static ScramCredential scram(
            ScramCredential.Mechanism mechanism, byte[] salt, int iterations, byte[] saltedPassword) {
        int bits = mechanism.bits();
        byte[] storedKey = digest("SHA-" + bits).digest(hmac(bits, saltedPassword, "Client Key"));
        return new ScramCredential(
                mechanism,
                iterations,
                encode(salt),
                encode(storedKey),
                encode(hmac(bits, saltedPassword, "Server Key")));
    }

    /** It looks like the credential of a real password. The seed must be the same each time for one name. */
    public static ScramCredential decoy(ScramCredential.Mechanism mechanism, byte[] seed, int iterations) {
        return scram(mechanism, Arrays.copyOf(seed, SALT_BYTES), scramIterations(iterations), randomBytes(KEY_BYTES));
    }

    /** With SHA-2 of this many bits. */
    public static byte[] hmac(int bits, byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA" + bits);
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }

    /** Takes as long as the check of a slow hash. */
    public static void waste(int iterations) {
        slowHash("-", new byte[SALT_BYTES], iterations);
    }

    private static int scramIterations(int wanted) {
        return Math.max(MIN_SCRAM_ITERATIONS, Math.min(MAX_SCRAM_ITERATIONS, wanted));
    }

    private static PasswordHash slowHash(String password, byte[] salt, int iterations) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + salt.length + KEY_BYTES)
                .putInt(iterations)
                .put(salt)
                .put(pbkdf2(512, password, salt, iterations));
        return new PasswordHash(PasswordHash.Algorithm.PBKDF2_SHA_512, encode(bytes.array()));
    }

    private static PasswordHash quickHash(PasswordHash.Algorithm algorithm, String password, byte[] salt) {
        MessageDigest digest = digestOf(algorithm);
        digest.update(salt);
        ByteBuffer bytes = ByteBuffer.allocate(salt.length + digest.getDigestLength())
                .put(salt)
                .put(digest.digest(password.getBytes(UTF_8)));
        return new PasswordHash(algorithm, encode(bytes.array()));
    }

    private static byte[] pbkdf2(int bits, String password, byte[] salt, int iterations) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA" + bits)
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, bits))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static MessageDigest digestOf(PasswordHash.Algorithm algorithm) {
        return digest(algorithm.name().replace('_', '-'));
    }

    private static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static byte[] decode(String text) {
        return Base64.getDecoder().decode(text);
    }
}
