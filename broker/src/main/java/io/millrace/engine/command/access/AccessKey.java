package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A key that signs requests. Checking a signature takes the secret itself, so it cannot be kept as a hash. */
public record AccessKey(String id, String secret) {
    @Override
    public String toString() {
        return "access key " + id;
    }

    void write(Encoder out) {
        out.text(id).text(secret);
    }

    static AccessKey read(Decoder in) {
        return new AccessKey(in.text(), in.text());
    }
}
