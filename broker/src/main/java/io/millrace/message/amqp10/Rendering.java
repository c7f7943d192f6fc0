package io.millrace.message.amqp10;

import io.millrace.message.Death;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Value;
import io.millrace.message.amqp091.BrokerHeaders;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A message of any format as an AMQP 1.0 receiver gets it: these bytes, with its body between them.
 *
 * @param tail its footer, if it has one
 */
public record Rendering(byte[] head, byte[] tail) {
    private static final byte[] NO_BYTES = {};
    private static final long MAX_UINT = 0xFFFF_FFFFL;

    /**
     * Sections to which the broker adds nothing are copied, not decoded.
     *
     * @param annotations added to the message's own. Timestamps among them are milliseconds.
     * @param spareId its message id if it has none
     */
    public static Rendering of(
            Message message, boolean redelivered, int deliveryCount, Fields annotations, @Nullable String spareId) {
        Envelope envelope = message.envelope();
        Sections sections = new Sections(
                envelope.format() == Format.AMQP_10
                        ? envelope.properties()
                        : Translation.of(envelope, message.body().size()));
        byte[] bytes = sections.bytes;
        TypeWriter out = new TypeWriter(bytes.length + 32);

        int start = out.section(Codes.HEADER).begin(Codes.LIST);
        Sections.Header header = sections.header();
        out.flag(header.durable()).fixed(Codes.UBYTE, header.priority(), 1);
        out.optional(Codes.UINT, header.ttlMillis() < 0 ? -1 : Math.min(envelope.ttlMillis(), MAX_UINT), 4);
        out.flag(!redelivered).fixed(Codes.UINT, deliveryCount, 4).end(start, 5);

        Fields history = envelope.hasHistory() ? BrokerHeaders.addTo(Fields.EMPTY, envelope, 0) : Fields.EMPTY;
        annotate(out, sections, annotations, select(history, true), envelope.deaths());
        identify(out, sections, spareId);
        addProperties(out, sections, select(history, false));
        out.raw(bytes, sections.bodyAt, sections.footerAt);
        return new Rendering(
                out.toArray(),
                sections.footerAt == bytes.length
                        ? NO_BYTES
                        : Arrays.copyOfRange(bytes, sections.footerAt, bytes.length));
    }

    /** The headers that become annotations, or those that become application properties, which may not be compound. */
    static Fields select(Fields headers, boolean annotations) {
        if (headers.entries().isEmpty()) {
            return headers;
        }
        Map<String, Value> chosen = new LinkedHashMap<>();
        headers.entries().forEach((name, value) -> {
            boolean isCompound = value.type() == Value.Type.ARRAY || value.type() == Value.Type.TABLE;
            if (name.startsWith("x-") ? annotations : !annotations && !isCompound) {
                chosen.put(name, value);
            }
        });
        return new Fields(chosen);
    }

    private static void annotate(TypeWriter out, Sections sections, Fields given, Fields history, List<Death> deaths) {
        if (given.entries().isEmpty() && history.entries().isEmpty()) {
            out.raw(sections.bytes, sections.annotationsAt, sections.propertiesAt);
            return;
        }
        Fields notes = deaths.isEmpty() ? history : history.without("x-death");
        int start = out.section(Codes.ANNOTATIONS).begin(Codes.MAP);
        int count = copyEntries(
                out,
                sections,
                sections.enter(sections.annotationsAt, sections.propertiesAt, Codes.MAP),
                name -> given.get(name) != null
                        || notes.get(name) != null
                        || (!deaths.isEmpty() && name.equals(Deaths.ANNOTATION)));
        for (Map.Entry<String, Value> note : notes.entries().entrySet()) {
            if (given.get(note.getKey()) == null) {
                out.symbol(note.getKey()).value(note.getValue());
                count++;
            }
        }
        given.entries().forEach((name, value) -> {
            out.symbol(name);
            var unused = value instanceof Value.Scalar time && time.type() == Value.Type.TIMESTAMP
                    ? out.timestamp(time.bits())
                    : out.value(value);
        });
        if (!deaths.isEmpty()) {
            Deaths.write(out.symbol(Deaths.ANNOTATION), deaths);
            count++;
        }
        out.end(start, 2 * (count + given.entries().size()));
    }

    private static void identify(TypeWriter out, Sections sections, @Nullable String spareId) {
        if (spareId == null || sections.properties().id() != null) {
            out.raw(sections.bytes, sections.propertiesAt, sections.applicationAt);
            return;
        }
        int start = out.section(Codes.PROPERTIES).begin(Codes.LIST);
        TypeReader in = sections.enter(sections.propertiesAt, sections.applicationAt, Codes.LIST);
        in.skip();
        int from = in.position();
        int count = 1;
        for (; in.hasMore(); count++) {
            in.skip();
        }
        out.string(spareId).raw(sections.bytes, from, in.position()).end(start, count);
    }

    private static void addProperties(TypeWriter out, Sections sections, Fields added) {
        if (added.entries().isEmpty()) {
            out.raw(sections.bytes, sections.applicationAt, sections.bodyAt);
            return;
        }
        int start = out.section(Codes.APPLICATION_PROPERTIES).begin(Codes.MAP);
        int count = copyEntries(
                out,
                sections,
                sections.enter(sections.applicationAt, sections.bodyAt, Codes.MAP),
                name -> added.get(name) != null);
        added.entries().forEach((name, value) -> out.string(name).value(value));
        out.end(start, 2 * (count + added.entries().size()));
    }

    private static int copyEntries(TypeWriter out, Sections sections, TypeReader in, Predicate<String> isReplaced) {
        int count = 0;
        while (in.hasMore()) {
            int from = in.position();
            String name = String.valueOf(in.text());
            in.skip();
            if (!isReplaced.test(name)) {
                out.raw(sections.bytes, from, in.position());
                count++;
            }
        }
        return count;
    }
}
