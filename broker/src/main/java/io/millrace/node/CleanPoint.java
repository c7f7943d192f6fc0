package io.millrace.node;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.store.Log;
import java.util.ArrayList;
import java.util.List;

/**
 * How far this replica has compacted a log. It is saved after the fact, so a crash only makes a pass run again.
 *
 * @param offset each key has at most one record below it
 * @param tombstones the oldest first
 */
record CleanPoint(long offset, List<Tombstones> tombstones) {
    /** Later tombstones share the last one's time. So they stay up to twice as long, and cost one pass in that time. */
    private static final int MAX_TOMBSTONE_TIMES = 2;

    /** There are tombstones below an offset, and at this time the records that they delete were gone. */
    record Tombstones(long below, long sinceMillis) {}

    static CleanPoint of(Log log) {
        byte[] note = log.note();
        if (note == null) {
            return new CleanPoint(0, List.of());
        }
        Decoder in = new Decoder(note);
        return new CleanPoint(in.number(), in.list(each -> new Tombstones(each.number(), each.number())));
    }

    void saveTo(Log log) {
        log.setNote(new Encoder()
                .number(offset)
                .list(tombstones, (each, out) -> out.number(each.below()).number(each.sinceMillis()))
                .toArray());
    }

    /** When the first tombstones may go. */
    long expiryMillis(long keptMillis) {
        return tombstones.isEmpty() ? Long.MAX_VALUE : tombstones.get(0).sinceMillis() + keptMillis;
    }

    /** The offset below which tombstones have been kept long enough. */
    long expiredBelow(long keptMillis, long nowMillis) {
        return tombstones.stream()
                .filter(each -> each.sinceMillis() + keptMillis <= nowMillis)
                .mapToLong(Tombstones::below)
                .max()
                .orElse(0);
    }

    /** After a pass that went up to an offset, and dropped the tombstones below another. */
    CleanPoint after(long end, long expiredBelow, boolean foundTombstones, long nowMillis) {
        List<Tombstones> left = new ArrayList<>(tombstones);
        left.removeIf(each -> each.below() <= expiredBelow);
        if (foundTombstones) {
            if (left.size() == MAX_TOMBSTONE_TIMES) {
                left.remove(left.size() - 1);
            }
            left.add(new Tombstones(end, nowMillis));
        }
        return new CleanPoint(end, left);
    }
}
