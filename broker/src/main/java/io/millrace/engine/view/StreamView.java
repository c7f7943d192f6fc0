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

    Placement placement();

    List<? extends PartitionView> partitions();

    default @Nullable PartitionView partition(int index) {
        return index >= 0 && index < partitions().size() ? partitions().get(index) : null;
    }
}
