package io.millrace.engine.view;

import io.millrace.engine.command.stream.Placement;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

public interface StreamView {
    long id();

    String name();

    /** Its own, without the defaults. The map never changes. */
    SortedMap<String, String> settings();

    long createdMillis();

    /** As its settings, the defaults and a policy make it. For ever is a very long time. */
    long retentionMillis();

    Placement placement();

    List<? extends PartitionView> partitions();

    default @Nullable PartitionView partition(int index) {
        return index >= 0 && index < partitions().size() ? partitions().get(index) : null;
    }
}
