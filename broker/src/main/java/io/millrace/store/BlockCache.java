package io.millrace.store;

import java.util.Iterator;
import java.util.LinkedHashMap;

/** Serves the engine's reads from segments. For each run that is being read it keeps the index and one block. */
final class BlockCache implements AutoCloseable {
    private record Position(BlockIndex index, Block block) {
        int weight() {
            return index.weight() + block.weight();
        }
    }

    private final LinkedHashMap<Run, Position> positions = new LinkedHashMap<>(16, 0.75f, true);
    private final SegmentReader reader = new SegmentReader();
    private final long maxWeight;
    private long weight;

    BlockCache(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    Block blockAt(Run run, long offset) {
        Position position = positions.get(run);
        if (position == null || !position.block().spans(offset)) {
            BlockIndex index = position == null ? reader.index(run) : position.index();
            weight -= position == null ? 0 : position.weight();
            position = new Position(index, reader.block(run.segment(), index.find(offset)));
            positions.put(run, position);
            weight += position.weight();
            for (Iterator<Position> oldest = positions.values().iterator(); weight > maxWeight; oldest.remove()) {
                weight -= oldest.next().weight();
            }
        }
        return position.block();
    }

    /** Closes the open files, which would keep deleted ones on the disk. Reading opens them again. */
    @Override
    public void close() {
        reader.close();
    }
}
