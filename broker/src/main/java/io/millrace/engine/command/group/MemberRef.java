package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Names a member. A static one also has an instance, which it keeps across its restarts; for others that is empty. */
public record MemberRef(String id, String instance) {
    public static final MemberRef NOBODY = new MemberRef("", "");

    public boolean isStatic() {
        return !instance.isEmpty();
    }

    public void write(Encoder out) {
        out.text(id).text(instance);
    }

    public static MemberRef read(Decoder in) {
        return new MemberRef(in.text(), in.text());
    }
}
