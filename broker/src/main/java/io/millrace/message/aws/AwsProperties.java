package io.millrace.message.aws;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The properties of {@link Format#AWS}.
 *
 * @param sentMillis by the clock of the node that took it
 * @param trace the system attribute AWSTraceHeader
 */
public record AwsProperties(
        UUID id,
        long sentMillis,
        SortedMap<String, Attribute> attributes,
        @Nullable String group,
        @Nullable String deduplicationId,
        @Nullable String trace) {

    public Message toMessage(Address address, Delay delay, byte[] body) {
        Envelope envelope =
                new Envelope(Format.AWS, address, 0, Envelope.NO_TTL, delay, List.of(), Fields.EMPTY, encode());
        return new Message(envelope, new Body.InMemory(body));
    }

    public byte[] encode() {
        Encoder out = new Encoder();
        out.number(id.getMostSignificantBits())
                .number(id.getLeastSignificantBits())
                .number(sentMillis);
        out.number(attributes.size());
        attributes.forEach(
                (name, attribute) -> out.text(name).text(attribute.type()).bytes(attribute.value()));
        writeOptional(out, group);
        writeOptional(out, deduplicationId);
        writeOptional(out, trace);
        return out.toArray();
    }

    public static AwsProperties decode(byte[] properties) {
        Decoder in = new Decoder(properties);
        UUID id = new UUID(in.number(), in.number());
        long sentMillis = in.number();
        SortedMap<String, Attribute> attributes = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            attributes.put(in.text(), new Attribute(in.text(), in.bytes()));
        }
        return new AwsProperties(id, sentMillis, attributes, readOptional(in), readOptional(in), readOptional(in));
    }

    private static void writeOptional(Encoder out, @Nullable String text) {
        out.flag(text != null);
        if (text != null) {
            out.text(text);
        }
    }

    private static @Nullable String readOptional(Decoder in) {
        return in.flag() ? in.text() : null;
    }
}
