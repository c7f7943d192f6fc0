package io.millrace.engine.view;

import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.command.share.SharePolicy;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the share groups of one virtual host have made of the records. A group need not exist. */
public interface SharesView {
    /** One group's progress through one partition. */
    interface Share {
        PartitionView partition();

        /** The first offset that the group is not done with. */
        long start();

        /** How many it is not done with. */
        long lag();

        /** What could be locked now, in order. */
        List<Range> free(SharePolicy policy);

        /** The watch fires when more may be free. */
        void watch(Watch watch, SharePolicy policy);
    }

    SharePolicy policy(String group);

    boolean isMember(String group, String member);

    /** Null until the group has a start there. */
    @Nullable
    Share find(String group, PartitionId partition);

    /** In the order of their partitions' ids. */
    Collection<? extends Share> all(String group);
}
