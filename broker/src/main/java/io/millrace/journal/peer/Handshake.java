package io.millrace.journal.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in proving that both know the secret. There are four steps:
 *
 * <ol>
 *   <li>The dialler greets: a magic word, the newest version that it speaks, and a nonce.
 *   <li>The acceptor greets likewise. The lower of the two versions holds.
 *   <li>The dialler sends its {@link Introduction} and a proof.
 *   <li>The acceptor does the same if that proof is right, and otherwise sends an empty step.
 * </ol>
 *
 * A proof is an HMAC of its sender's role and of all that was said, so it is of no use in another connection or in the
 * other direction. A caller without the secret learns only the version. Each step may have further fields at its end.
 */
final class Handshake {
    static final int MAX_STEP_BYTES = 1024;

    private static final String MAGIC = "millrace-peer";
    private static final int VERSION = 1;
    private static final int NONCE_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";
    private static final String WRONG_SECRET = "the two ends do not have the same cluster.secret";

    private final String secret;
    private final Introduction own;
    private final byte[] nonce = new byte[NONCE_BYTES];
    private final Encoder transcript = new Encoder();
    private boolean greeted;

    Handshake(String secret, Introduction own, RandomGenerator random) {
        this.secret = secret;
        this.own = own;
        random.nextBytes(nonce);
    }

    /** Without a secret anybody could give the proof, so only this machine is trusted. */
    static void checkTrusted(InetAddress remote, String secret) {
        if (secret.isEmpty() && !remote.isLoopbackAddress()) {
            throw new RefusedException(
                    remote.getHostAddress() + " is not a loopback address, and cluster.secret is not set");
        }
    }

    Identity self() {
        return own.identity();
    }

    void begin(Consumer<byte[]> out) {
        if (own.dials()) {
            out.accept(greeting());
        }
    }

    /** Takes the other end's next step, and returns who that is once it is proven and welcome. */
    @Nullable
    Introduction receive(byte[] step, Consumer<byte[]> out) {
        if (!greeted) {
            readGreeting(step);
            greeted = true;
            out.accept(own.dials() ? provenIntroduction() : greeting());
            return null;
        }
        Introduction other = readIntroduction(step);
        if (!own.dials()) {
            out.accept(other == null ? new byte[0] : provenIntroduction());
        }
        if (other == null) {
            throw new RefusedException(WRONG_SECRET);
        }
        if (own.dials()) {
            own.checkAnswer(other);
        } else {
            other.checkAnswer(own);
        }
        return other;
    }

    private byte[] greeting() {
        byte[] step = new Encoder().text(MAGIC).number(VERSION).bytes(nonce).toArray();
        transcript.bytes(step);
        return step;
    }

    private void readGreeting(byte[] step) {
        Decoder in = new Decoder(step);
        if (!in.text().equals(MAGIC) || in.count() < VERSION || in.bytes().length != NONCE_BYTES) {
            throw new MalformedException("its greeting is unknown");
        }
        transcript.bytes(step);
    }

    private byte[] provenIntroduction() {
        byte[] introduction = own.encode();
        transcript.bytes(introduction);
        return new Encoder().bytes(introduction).bytes(proof(own.dials())).toArray();
    }

    /** Returns null unless the proof is right. */
    private @Nullable Introduction readIntroduction(byte[] step) {
        if (step.length == 0) {
            return null;
        }
        Decoder in = new Decoder(step);
        byte[] introduction = in.bytes();
        transcript.bytes(introduction);
        return MessageDigest.isEqual(proof(!own.dials()), in.bytes()) ? Introduction.decode(introduction) : null;
    }

    private byte[] proof(boolean byDialler) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            // The prefix is there because a key may not be empty.
            mac.init(new SecretKeySpec((MAGIC + secret).getBytes(UTF_8), ALGORITHM));
            mac.update((byte) (byDialler ? 'D' : 'A'));
            return mac.doFinal(transcript.toArray());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime has no " + ALGORITHM, e);
        }
    }
}
