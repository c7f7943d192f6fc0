package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** @param instance the name that a static member keeps across its restarts, or empty */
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
