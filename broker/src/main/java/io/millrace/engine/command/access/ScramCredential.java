package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** What a server keeps for a SCRAM login (RFC 5802). The salt and the keys are in Base64. */
public record ScramCredential(Mechanism mechanism, int iterations, String salt, String storedKey, String serverKey) {
    /** Stored by position. */
    public enum Mechanism {
        SHA_256(256),
        SHA_512(512);

        private final int bits;

        Mechanism(int bits) {
            this.bits = bits;
        }

        public int bits() {
            return bits;
        }

        public String label() {
            return "SCRAM-SHA-" + bits;
        }
    }

    @Override
    public String toString() {
        return "a credential for " + mechanism.label();
    }

    void write(Encoder out) {
        out.choice(mechanism).number(iterations).text(salt).text(storedKey).text(serverKey);
    }

    static ScramCredential read(Decoder in) {
        return new ScramCredential(in.choice(Mechanism.values()), in.count(), in.text(), in.text(), in.text());
    }
}
