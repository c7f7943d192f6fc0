package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Patterns of the keys with which a user may publish to one exchange, and bind to it. */
public record TopicPermission(String virtualHost, String exchange, String write, String read) {
    void write(Encoder out) {
        out.text(virtualHost).text(exchange).text(write).text(read);
    }

    static TopicPermission read(Decoder in) {
        return new TopicPermission(in.text(), in.text(), in.text(), in.text());
    }
}
