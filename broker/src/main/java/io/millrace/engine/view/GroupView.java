package io.millrace.engine.view;

import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.PartitionId;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

public interface GroupView {
    String name();

    MembershipView membership();

    /** Null if none is committed. */
    @Nullable
    Offset offset(PartitionId partition);

    /** Visits the committed offsets of the streams that exist, in order. */
    void forEachOffset(BiConsumer<PartitionId, Offset> visitor);

    /** Whether an open transaction would change this offset. */
    boolean isPending(PartitionId partition);
}
