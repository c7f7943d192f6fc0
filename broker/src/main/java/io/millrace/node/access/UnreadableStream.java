package io.millrace.node.access;

import io.millrace.engine.command.stream.Placement;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.StreamView;
import io.millrace.engine.view.Watch;
import io.millrace.message.Excerpt;
import io.millrace.store.activity.Spot;
import java.io.Writer;
import java.util.AbstractList;
import java.util.List;
import java.util.SortedMap;

/** A stream for a client that may see it described, but may not read its records. */
record UnreadableStream(StreamView stream, Rights rights) implements StreamView {
    @Override
    public long id() {
        return stream.id();
    }

    @Override
    public String name() {
        return stream.name();
    }

    @Override
    public SortedMap<String, String> settings() {
        return stream.settings();
    }

    @Override
    public long createdMillis() {
        return stream.createdMillis();
    }

    @Override
    public long retentionMillis() {
        return stream.retentionMillis();
    }

    @Override
    public Placement placement() {
        return stream.placement();
    }

    @Override
    public List<? extends PartitionView> partitions() {
        return new AbstractList<PartitionView>() {
            @Override
            public PartitionView get(int index) {
                return new Part(UnreadableStream.this, stream.partitions().get(index));
            }

            @Override
            public int size() {
                return stream.partitions().size();
            }
        };
    }

    private record Part(UnreadableStream stream, PartitionView partition) implements PartitionView {
        @Override
        public Excerpt excerpt(long from, long to, long maxBytes) {
            throw stream.rights().refuse("read access to stream '" + stream.name() + "'");
        }

        @Override
        public int index() {
            return partition.index();
        }

        @Override
        public Spot spot(long offset) {
            return partition.spot(offset);
        }

        @Override
        public long start() {
            return partition.start();
        }

        @Override
        public long end() {
            return partition.end();
        }

        @Override
        public long stableEnd() {
            return partition.stableEnd();
        }

        @Override
        public long bytes() {
            return partition.bytes();
        }

        @Override
        public long storedBytes() {
            return partition.storedBytes();
        }

        @Override
        public long maxTimestamp() {
            return partition.maxTimestamp();
        }

        @Override
        public long skipBefore(long timestamp, long from) {
            return partition.skipBefore(timestamp, from);
        }

        @Override
        public List<Aborted> abortedIn(long from, long to) {
            return partition.abortedIn(from, to);
        }

        @Override
        public List<Writer> writers(int limit) {
            return partition.writers(limit);
        }

        @Override
        public void watch(Watch watch) {
            partition.watch(watch);
        }
    }
}
