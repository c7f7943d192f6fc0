package io.millrace.sim;

import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import java.util.List;

/** How far a partition reaches, in one engine at one moment. */
record Bounds(long stream, int index, long start, long stableEnd, long end, long bytes) {
    static Bounds of(PartitionView partition) {
        return new Bounds(
                partition.stream().id(),
                partition.index(),
                partition.start(),
                partition.stableEnd(),
                partition.end(),
                partition.bytes());
    }

    static List<Bounds> ofAll(HostView host) {
        return host.streams().stream()
                .flatMap(stream -> stream.partitions().stream())
                .map(Bounds::of)
                .toList();
    }
}
