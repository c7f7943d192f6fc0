package io.millrace.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a message, or each record of a batch, can be looked up by. They stay encoded until somebody asks, since most are
 * only ever written.
 */
public record Labels(byte[] encoded) {
    public static final Labels NONE = new Labels(new byte[0]);

    /** A longer value is known by its start. */
    public static final int MAX_VALUE_BYTES = 128;

    /** A batch that inflates to more keys than this can be found only by its first. */
    private static final int MAX_BYTES = 1 << 20;

    private static final Kind[] KINDS = Kind.values();

    /** Stored by position. */
    public enum Kind {
        ID,
        CORRELATION,
        KEY,
        HEADER
    }

    /** One value, of the record at this place in its batch; 0 for a single message. */
    public record Label(int record, Kind kind, byte[] value) {}

    public static final class Builder {
        private @Nullable Encoder out;

        public void add(int record, Kind kind, byte[] source, int from, int length) {
            if (length > 0 && (out == null || out.size() < MAX_BYTES)) {
                int kept = Math.min(length, MAX_VALUE_BYTES);
                out = out == null ? new Encoder() : out;
                out.number(record).choice(kind).number(kept).raw(source, from, kept);
            }
        }

        private void add(Kind kind, byte @Nullable [] value) {
            if (value != null) {
                add(0, kind, value, 0, value.length);
            }
        }

        private void add(Kind kind, @Nullable String value) {
            add(kind, value == null ? null : value.getBytes(UTF_8));
        }

        public Labels build() {
            return out == null ? NONE : new Labels(out.toArray());
        }
    }

    /** A message's ids and key, and the values of these headers. */
    public static Labels of(Neutral properties, List<String> headers) {
        Builder labels = new Builder();
        labels.add(Kind.ID, properties.id());
        labels.add(Kind.CORRELATION, properties.correlationId());
        labels.add(Kind.KEY, properties.key());
        for (String header : headers) {
            labels.add(Kind.HEADER, Neutral.bytesOf(properties.headers().get(header)));
        }
        return labels.build();
    }

    /** What of a value is kept. */
    public static byte[] cut(byte[] value) {
        return Arrays.copyOf(value, Math.min(value.length, MAX_VALUE_BYTES));
    }

    public boolean isEmpty() {
        return encoded.length == 0;
    }

    public List<Label> list() {
        List<Label> labels = new ArrayList<>();
        for (Decoder in = new Decoder(encoded); in.hasMore(); ) {
            labels.add(new Label(in.count(), in.choice(KINDS), in.bytes()));
        }
        return labels;
    }
}
