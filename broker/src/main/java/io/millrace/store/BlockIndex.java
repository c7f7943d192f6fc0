package io.millrace.store;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.agrona.collections.LongArrayList;

/** Where each block of a run lies, by its first offset. */
final class BlockIndex {
    private final LongArrayList firstOffsets = new LongArrayList();
    private final List<Span> spans = new ArrayList<>();

    void add(long firstOffset, Span span) {
        firstOffsets.addLong(firstOffset);
        spans.add(span);
    }

    Span find(long offset) {
        int found = Collections.binarySearch(firstOffsets, offset);
        return spans.get(found >= 0 ? found : -found - 2);
    }

    List<Span> spans() {
        return spans;
    }

    int weight() {
        return 256 + 40 * spans.size();
    }

    void write(Encoder out) {
        for (int i = 0; i < spans.size(); i++) {
            spans.get(i).write(out.number(firstOffsets.getLong(i)));
        }
    }

    static BlockIndex read(Decoder in) {
        BlockIndex index = new BlockIndex();
        while (in.hasMore()) {
            index.add(in.number(), Span.read(in));
        }
        return index;
    }
}
