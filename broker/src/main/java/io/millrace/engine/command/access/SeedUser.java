package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.ClusterRequest;
import io.millrace.engine.command.Reply;

/**
 * Says that the administrator in the sending node's settings is another than at its last start, or has another password.
 *
 * @param isDefault the settings name nobody, and this is the user that everybody knows
 */
public record SeedUser(String name, Password password, boolean isDefault) implements ClusterRequest<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.SEED_USER;
    }

    @Override
    public void write(Encoder out) {
        password.write(out.text(name));
        out.flag(isDefault);
    }

    public static SeedUser read(Decoder in) {
        return new SeedUser(in.text(), Password.read(in), in.flag());
    }
}
