package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a member wants of a group whose partitions the broker divides. A text that it has not given is empty.
 *
 * @param streams their names, sorted
 * @param pattern for the names of more streams
 * @param rebalanceMillis how long it may take to give partitions up
 * @param sessionMillis 0 for the group's; only a member that speaks the classic protocol chooses its own
 */
public record Subscription(
        List<String> streams, String pattern, String assignor, String rack, int rebalanceMillis, int sessionMillis) {
    public static final Subscription NONE = new Subscription(List.of(), "", "", "", 0, 0);

    private static final int NAME_BYTES = 64;

    /** What is null or negative stays as it is. */
    public record Change(
            @Nullable List<String> streams,
            @Nullable String pattern,
            @Nullable String assignor,
            @Nullable String rack,
            int rebalanceMillis,
            int sessionMillis) {
        /** That of a member whose session is the group's. */
        public Change(
                @Nullable List<String> streams,
                @Nullable String pattern,
                @Nullable String assignor,
                @Nullable String rack,
                int rebalanceMillis) {
            this(streams, pattern, assignor, rack, rebalanceMillis, -1);
        }

        /** What a classic member wants. */
        public static Change of(Offer offer) {
            return new Change(offer.streams(), "", "", "", offer.rebalanceMillis(), Math.max(1, offer.sessionMillis()));
        }

        public Subscription applyTo(Subscription old) {
            return new Subscription(
                    Objects.requireNonNullElse(streams, old.streams()),
                    Objects.requireNonNullElse(pattern, old.pattern()),
                    Objects.requireNonNullElse(assignor, old.assignor()),
                    Objects.requireNonNullElse(rack, old.rack()),
                    rebalanceMillis < 0 ? old.rebalanceMillis() : rebalanceMillis,
                    sessionMillis < 0 ? old.sessionMillis() : sessionMillis);
        }

        void write(Encoder out) {
            out.flag(streams != null);
            if (streams != null) {
                out.texts(streams);
            }
            writeText(pattern, out);
            writeText(assignor, out);
            writeText(rack, out);
            out.signed(rebalanceMillis).signed(sessionMillis);
        }

        static Change read(Decoder in) {
            return new Change(
                    in.flag() ? in.texts() : null, readText(in), readText(in), readText(in), (int) in.signed(), (int)
                            in.signed());
        }

        private static void writeText(@Nullable String text, Encoder out) {
            out.flag(text != null);
            if (text != null) {
                out.text(text);
            }
        }

        private static @Nullable String readText(Decoder in) {
            return in.flag() ? in.text() : null;
        }
    }

    public boolean isClassic() {
        return sessionMillis > 0;
    }

    public boolean leadsToSameTargets(Subscription other) {
        return streams.equals(other.streams) && pattern.equals(other.pattern) && assignor.equals(other.assignor);
    }

    /** About the memory that it takes. */
    public long weight() {
        return streams.stream().mapToLong(name -> NAME_BYTES + name.length()).sum()
                + pattern.length()
                + assignor.length()
                + rack.length();
    }

    public void write(Encoder out) {
        out.texts(streams)
                .text(pattern)
                .text(assignor)
                .text(rack)
                .number(rebalanceMillis)
                .number(sessionMillis);
    }

    public static Subscription read(Decoder in) {
        return new Subscription(in.texts(), in.text(), in.text(), in.text(), in.count(), in.count());
    }
}
