package io.millrace.store;

import org.jspecify.annotations.Nullable;

/** Finds the entries of one run at rising offsets, and reads each block once. */
final class RunCursor {
    private final Run run;
    private final SegmentReader reader;
    private final BlockIndex index;
    private @Nullable Block block;

    RunCursor(Run run, SegmentReader reader) {
        this.run = run;
        this.reader = reader;
        this.index = reader.index(run);
    }

    /** The block in which this offset would be. */
    Block blockAt(long offset) {
        if (block == null || !block.spans(offset)) {
            block = reader.block(run.segment(), index.find(offset));
        }
        return block;
    }
}
