package io.millrace.engine.queue;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.store.OffsetSet;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the messages of each group in order. Only a group's first message is let into the ledger; the others stand behind
 * it, in a chain of rows. So a group of any length costs the others nothing, and memory does not grow with their number.
 */
final class Groups {
    static final long NONE = OffsetSet.NONE;

    /** One group that has messages. */
    private static final class Line {
        /** Those that are let in. There are several only if one receiver has taken a run of them. */
        private List<Long> admitted = new ArrayList<>(1);

        /** Those that have come back, in order. They go before the chain. */
        private List<Long> returned = new ArrayList<>(0);

        private long chainFirst = NONE;
        private long chainLast = NONE;

        /** The last has no row to say what stands before it. */
        private long beforeLast = NONE;

        long next() {
            return returned.isEmpty() ? chainFirst : returned.get(0);
        }
    }

    /** A message's neighbours in its chain. For the first, the one before means nothing. */
    private record Link(long next, long before) {
        byte[] encode() {
            return new Encoder(20).number(next).signed(before).toArray();
        }
    }

    private final Table table;
    private final long ledgerId;
    private OffsetSet behind = new OffsetSet();
    private long lines;

    Groups(Table table, long ledgerId) {
        this.table = table;
        this.ledgerId = ledgerId;
    }

    /** The messages that stand behind another. */
    OffsetSet behind() {
        return behind;
    }

    /** Returns whether a new message is let in at once. */
    boolean join(Digest group, long offset) {
        Line line = find(group);
        if (line == null) {
            line = new Line();
            line.admitted.add(offset);
            table.insert(key(group), encode(line));
            lines++;
            return true;
        }
        if (line.chainFirst == NONE) {
            line.chainFirst = offset;
        } else {
            table.insert(linkKey(line.chainLast), new Link(offset, line.beforeLast).encode());
        }
        line.beforeLast = line.chainLast;
        line.chainLast = offset;
        behind.add(offset);
        table.put(key(group), encode(line));
        return false;
    }

    /** Lets in a message that is still out after {@link #clear}. */
    void readmit(Digest group, long offset) {
        Line line = find(group);
        if (line == null) {
            join(group, offset);
        } else {
            line.admitted.add(offset);
            table.put(key(group), encode(line));
        }
    }

    /** The message that stands next in a group, or {@link #NONE}. */
    long peek(Digest group) {
        Line line = find(group);
        return line == null ? NONE : line.next();
    }

    /** Lets that message in beside those that are. */
    void admitNext(Digest group) {
        Line line = requireNonNull(find(group));
        admitNext(line);
        table.put(key(group), encode(line));
    }

    /** A message that was let in is gone. Returns the one that is let in for it, or {@link #NONE}. */
    long leave(Digest group, long offset) {
        Line line = find(group);
        return line != null && line.admitted.remove((Long) offset) ? moveOn(group, line) : NONE;
    }

    /** A message that was let in has come back. Returns the one that is let in now, which may be the same, or {@link #NONE}. */
    long comeBack(Digest group, long offset) {
        Line line = requireNonNull(find(group));
        line.admitted.remove((Long) offset);
        line.returned.add(-Collections.binarySearch(line.returned, offset) - 1, offset);
        behind.add(offset);
        return moveOn(group, line);
    }

    /** A message that stands behind another is gone. */
    void stepOut(Digest group, long offset) {
        Line line = requireNonNull(find(group));
        behind.remove(offset);
        if (!line.returned.remove((Long) offset)) {
            unchain(line, offset);
        }
        table.put(key(group), encode(line));
    }

    void clear() {
        if (lines > 0) {
            table.deleteAll(Stored.GROUP_LINE_ROW, ledgerId);
            table.deleteAll(Stored.GROUP_LINK_ROW, ledgerId);
        }
        lines = 0;
        behind.clear();
    }

    void write(Encoder out) {
        behind.write(out.number(lines));
    }

    void read(Decoder in) {
        lines = in.number();
        behind = OffsetSet.read(in);
    }

    private long moveOn(Digest group, Line line) {
        long next = line.admitted.isEmpty() ? line.next() : NONE;
        if (next != NONE) {
            admitNext(line);
        }
        if (line.admitted.isEmpty()) {
            table.delete(key(group));
            lines--;
        } else {
            table.put(key(group), encode(line));
        }
        return next;
    }

    private void admitNext(Line line) {
        long next = line.next();
        line.admitted.add(next);
        behind.remove(next);
        if (!line.returned.isEmpty()) {
            line.returned.remove(0);
        } else {
            unchain(line, next);
        }
    }

    private void unchain(Line line, long offset) {
        if (offset == line.chainFirst) {
            line.chainFirst = offset == line.chainLast ? NONE : takeLink(offset).next();
        } else if (offset == line.chainLast) {
            line.chainLast = line.beforeLast;
            line.beforeLast = takeLink(line.chainLast).before();
        } else {
            Link gone = takeLink(offset);
            table.put(
                    linkKey(gone.before()),
                    new Link(gone.next(), link(gone.before()).before()).encode());
            if (gone.next() == line.chainLast) {
                line.beforeLast = gone.before();
            } else {
                table.put(linkKey(gone.next()), new Link(link(gone.next()).next(), gone.before()).encode());
            }
        }
    }

    private Link link(long offset) {
        Decoder in = new Decoder(requireNonNull(table.get(linkKey(offset))));
        return new Link(in.number(), in.signed());
    }

    private Link takeLink(long offset) {
        Link link = link(offset);
        table.delete(linkKey(offset));
        return link;
    }

    private @Nullable Line find(Digest group) {
        byte[] row = lines == 0 ? null : table.get(key(group));
        if (row == null) {
            return null;
        }
        Decoder in = new Decoder(row);
        Line line = new Line();
        line.admitted = in.list(Decoder::number);
        line.returned = in.list(Decoder::number);
        line.chainFirst = in.signed();
        line.chainLast = in.signed();
        line.beforeLast = in.signed();
        return line;
    }

    private static byte[] encode(Line line) {
        return new Encoder(48)
                .list(line.admitted, (offset, out) -> out.number(offset))
                .list(line.returned, (offset, out) -> out.number(offset))
                .signed(line.chainFirst)
                .signed(line.chainLast)
                .signed(line.beforeLast)
                .toArray();
    }

    private byte[] key(Digest group) {
        return Keys.of(Stored.GROUP_LINE_ROW, ledgerId, group.high(), group.low());
    }

    private byte[] linkKey(long offset) {
        return Keys.of(Stored.GROUP_LINK_ROW, ledgerId, offset);
    }
}
