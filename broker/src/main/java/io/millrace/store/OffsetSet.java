package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A set of offsets: all from a cursor to an end, and a compressed bitmap of some behind the cursor. Added at the end
 * and removed from the front, as a queue mostly is, it is two counters.
 */
public final class OffsetSet {
    public static final long NONE = -1;

    private long cursor;
    private long end;
    private long behindCount;
    private @Nullable LongBitmap behind;

    /** One past the highest offset that it ever held. */
    public long end() {
        return end;
    }

    public long size() {
        return behindCount + end - cursor;
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    public boolean contains(long offset) {
        return offset >= cursor ? offset < end : behind != null && behind.contains(offset);
    }

    /** The lowest offset, or {@link #NONE}. */
    public long first() {
        return ceiling(0);
    }

    /** The lowest offset that is no less than the given one, or {@link #NONE}. */
    public long ceiling(long offset) {
        long found = behind == null || offset >= cursor ? NONE : behind.ceiling(offset);
        if (found != NONE) {
            return found;
        }
        long next = Math.max(offset, cursor);
        return next < end ? next : NONE;
    }

    /** How many lie from one offset, inclusive, to another, exclusive. */
    public long count(long from, long to) {
        long ahead = Math.max(0, Math.min(to, end) - Math.max(from, cursor));
        return ahead + (behind == null || from >= cursor ? 0 : behind.count(from, to));
    }

    public void add(long offset) {
        if (offset >= end) {
            if (offset > end) {
                moveCursorTo(end);
                cursor = offset;
            }
            end = offset + 1;
        } else if (offset == cursor - 1 && !contains(offset)) {
            cursor--;
        } else if (!contains(offset)) {
            behind().add(offset);
            behindCount++;
        }
    }

    /** Adds this many at the end, and returns the first. */
    public long extend(long count) {
        end += count;
        return end - count;
    }

    /** Returns whether the offset was there. */
    public boolean remove(long offset) {
        if (offset >= cursor) {
            if (offset >= end) {
                return false;
            }
            moveCursorTo(offset);
            cursor++;
            return true;
        }
        if (behind == null || !behind.remove(offset)) {
            return false;
        }
        if (--behindCount == 0) {
            behind = null;
        }
        return true;
    }

    public void removeAll(OffsetSet others) {
        LongBitmap unwanted = others.behind == null ? new LongBitmap() : others.behind.copy();
        unwanted.addRange(others.cursor, others.end);
        moveCursorTo(end);
        behind().removeAll(unwanted);
        behindCount = behind().count(0, end);
        if (behindCount == 0) {
            behind = null;
        }
    }

    public void removeBelow(long offset) {
        if (behind != null && offset < cursor) {
            OffsetSet prefix = new OffsetSet();
            prefix.extend(offset);
            removeAll(prefix);
        } else {
            cursor = Math.max(cursor, Math.min(offset, end));
            behind = null;
            behindCount = 0;
        }
    }

    public void clear() {
        cursor = end;
        behind = null;
        behindCount = 0;
    }

    public OffsetSet copy() {
        OffsetSet copy = new OffsetSet();
        copy.cursor = cursor;
        copy.end = end;
        copy.behindCount = behindCount;
        copy.behind = behind == null ? null : behind.copy();
        return copy;
    }

    public void write(Encoder out) {
        out.number(cursor).number(end).number(behindCount);
        if (behind != null) {
            behind.write(out);
        }
    }

    public static OffsetSet read(Decoder in) {
        OffsetSet set = new OffsetSet();
        set.cursor = in.number();
        set.end = in.number();
        set.behindCount = in.number();
        set.behind = set.behindCount == 0 ? null : LongBitmap.read(in);
        return set;
    }

    private void moveCursorTo(long offset) {
        if (offset > cursor) {
            behind().addRange(cursor, offset);
            behindCount += offset - cursor;
            cursor = offset;
        }
    }

    private LongBitmap behind() {
        if (behind == null) {
            behind = new LongBitmap();
        }
        return behind;
    }
}
