package io.millrace.message.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Neutral;
import io.millrace.message.Traits;
import io.millrace.message.Value;

/** Gives a message of another format the sections that an AMQP 1.0 sender would have given it. */
final class Translation {
    private Translation() {}

    /** In the form that {@link Sections} reads, with the body as one data section. */
    static byte[] of(Envelope envelope, int bodyBytes) {
        Neutral sent = envelope.sent();
        Traits traits = envelope.traits();
        TypeWriter out = new TypeWriter(256);
        int header = out.section(Codes.HEADER).begin(Codes.LIST);
        out.flag(traits.durable())
                .optional(Codes.UBYTE, envelope.priority() == 0 ? traits.priority() : envelope.priority(), 1);
        out.optional(Codes.UINT, envelope.ttlMillis(), 4).end(header, 3);

        writeMap(out, Codes.ANNOTATIONS, Rendering.select(sent.headers(), true));

        Value group = sent.headers().get(Neutral.GROUP);
        int properties = out.section(Codes.PROPERTIES).begin(Codes.LIST);
        out.string(sent.id())
                .binary(traits.userId() == null ? null : traits.userId().getBytes(UTF_8));
        out.nothing().string(traits.type());
        out.string(sent.replyTo() == null ? null : ReplyAddress.toAddress(sent.replyTo()));
        out.string(sent.correlationId()).symbol(sent.contentType()).symbol(traits.contentEncoding());
        out.nothing().optional(Codes.TIMESTAMP, sent.timestampMillis(), 8);
        out.string(group == null ? null : group.toString()).end(properties, 11);

        writeMap(out, Codes.APPLICATION_PROPERTIES, Rendering.select(sent.headers(), false));
        return out.section(Codes.DATA).prefix(Codes.BINARY, bodyBytes).toArray();
    }

    private static void writeMap(TypeWriter out, int section, Fields fields) {
        if (!fields.entries().isEmpty()) {
            int start = out.section(section).begin(Codes.MAP);
            fields.entries()
                    .forEach((name, value) ->
                            (section == Codes.ANNOTATIONS ? out.symbol(name) : out.string(name)).value(value));
            out.end(start, 2 * fields.entries().size());
        }
    }
}
