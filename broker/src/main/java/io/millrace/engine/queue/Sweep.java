package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.store.OffsetSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a queue's waiting messages in passes. A pass ends where the queue ended when it began, so a message that comes
 * straight back waits for the next. That one starts at the first message that is new to it or was put off.
 */
final class Sweep {
    record Place(Ledger ledger, long offset) {}

    private record Range(long from, long to) {}

    /** What is left of this pass, by level. */
    private final TreeMap<Integer, Range> ahead = new TreeMap<>();

    /** Where the next pass starts, by level. */
    private final TreeMap<Integer, Long> later = new TreeMap<>();

    boolean isAhead(int level, long offset) {
        Range range = ahead.get(level);
        return range != null && offset >= range.from() && offset < range.to();
    }

    /** Has the next pass look at this message. */
    void putOff(int level, long offset) {
        later.merge(level, offset, Math::min);
    }

    boolean needsAnotherPass() {
        return !later.isEmpty();
    }

    void beginPass(Queue queue) {
        later.forEach((level, from) -> ahead.put(
                level, new Range(from, requireNonNull(queue.level(level)).nextOffset())));
        later.clear();
    }

    /** The next message of this pass, from the highest level down; or null at its end. */
    @Nullable
    Place peek(Queue queue) {
        for (; !ahead.isEmpty(); ahead.pollLastEntry()) {
            Ledger ledger = requireNonNull(queue.level(ahead.lastKey()));
            Range range = ahead.lastEntry().getValue();
            long offset = ledger.waitingFrom(range.from());
            if (offset != OffsetSet.NONE && offset < range.to()) {
                return new Place(ledger, offset);
            }
        }
        return null;
    }

    void stepOver(Place place) {
        ahead.computeIfPresent(place.ledger().level(), (level, range) -> new Range(place.offset() + 1, range.to()));
    }

    void write(Encoder out) {
        out.number(ahead.size());
        ahead.forEach((level, range) -> out.number(level).number(range.from()).number(range.to()));
        out.number(later.size());
        later.forEach((level, from) -> out.number(level).number(from));
    }

    void read(Decoder in) {
        for (int left = in.count(); left > 0; left--) {
            ahead.put(in.count(), new Range(in.number(), in.number()));
        }
        for (int left = in.count(); left > 0; left--) {
            later.put(in.count(), in.number());
        }
    }
}
