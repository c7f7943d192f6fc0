package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Where a member runs, for administrators to see. */
public record ClientInfo(String name, String host) {
    public void write(Encoder out) {
        out.text(name).text(host);
    }

    public static ClientInfo read(Decoder in) {
        return new ClientInfo(in.text(), in.text());
    }
}
