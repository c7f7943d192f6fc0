package io.millrace.engine.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.core.Stored;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Row;
import io.millrace.store.table.Table;

/**
 * All that the engine knows of a partition's records: one open section, and a row in the table for each closed one. So
 * retention and look-ups by time read no segment, and give the same result however far a replica has compacted.
 */
final class Sections {
    /** The units of work for finding a section, which takes a scan of the table. */
    static final int WORK = 10;

    private final Table table;
    private final long partitionId;
    private Section open = Section.START;

    /** The first offset of the oldest section. */
    private long first;

    private long bytes;

    Sections(Table table, long partitionId) {
        this.table = table;
        this.partitionId = partitionId;
    }

    Section open() {
        return open;
    }

    long first() {
        return first;
    }

    long bytes() {
        return bytes;
    }

    /** The open one, which may be empty, if no other is left. */
    Section oldest() {
        return at(first);
    }

    /** The first that ends after this offset, or else the open one. */
    Section at(long offset) {
        if (Math.max(offset, first) >= open.first()) {
            return open;
        }
        Row row = table.scan(key(Math.max(offset, first) + 1), key(Long.MAX_VALUE), 1)
                .get(0);
        return Section.read(new Decoder(row.value()));
    }

    void add(long count, long moreBytes, long timestamp, long nowMillis) {
        open = open.with(count, moreBytes, timestamp, nowMillis);
        bytes += moreBytes;
    }

    void close() {
        if (!open.isEmpty()) {
            table.insert(key(open.end()), open.write(new Encoder()).toArray());
            open = open.next();
        }
    }

    void dropOldest(Section oldest) {
        if (oldest.first() == open.first()) {
            close();
        }
        table.delete(key(oldest.end()));
        first = oldest.end();
        bytes -= oldest.bytes();
    }

    /** The start of the first section from this offset on in which a record may have this timestamp or a later one. */
    long skipBefore(long timestamp, long from) {
        long low = Math.max(from, first);
        long high = open.end();
        while (low < high) {
            Section middle = at((low + high) >>> 1);
            if (middle.runningMax() >= timestamp) {
                high = middle.first();
            } else {
                low = middle.end();
            }
        }
        return low;
    }

    void delete() {
        if (first < open.first()) {
            table.deleteAll(Stored.SECTION_ROW, partitionId);
        }
    }

    void write(Encoder out) {
        open.write(out).number(first).number(bytes);
    }

    void read(Decoder in) {
        open = Section.read(in);
        first = in.number();
        bytes = in.number();
    }

    private byte[] key(long end) {
        return Keys.of(Stored.SECTION_ROW, partitionId, end);
    }
}
