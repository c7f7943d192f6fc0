package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A password in the forms that logins need. Without the password itself at hand there are no SCRAM credentials. */
public record Password(PasswordHash hash, List<ScramCredential> scram) {
    public static final Password NONE = new Password(PasswordHash.NONE, List.of());

    public @Nullable ScramCredential scram(ScramCredential.Mechanism mechanism) {
        return scram.stream()
                .filter(each -> each.mechanism() == mechanism)
                .findFirst()
                .orElse(null);
    }

    Password withScram(ScramCredential.Mechanism mechanism, @Nullable ScramCredential credential) {
        return new Password(
                hash,
                Stream.concat(
                                scram.stream().filter(each -> each.mechanism() != mechanism),
                                Stream.ofNullable(credential))
                        .toList());
    }

    void write(Encoder out) {
        hash.write(out);
        out.list(scram, ScramCredential::write);
    }

    static Password read(Decoder in) {
        return new Password(PasswordHash.read(in), in.list(ScramCredential::read));
    }
}
