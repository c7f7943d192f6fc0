package io.millrace.engine.stream;

import io.millrace.engine.core.Context;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.PartitionView;
import io.millrace.store.Log;

/**
 * A partition's side of compaction. The engine only moves the log's horizon, and never reads below it. What goes there,
 * and when, is each replica's own affair.
 */
public final class Compactable {
    private final Context context;
    private final Partition partition;
    private final Sections sections;
    private final Log log;

    Compactable(Context context, Partition partition, Sections sections, Log log) {
        this.context = context;
        this.partition = partition;
        this.sections = sections;
        this.log = log;
    }

    public PartitionView view() {
        return partition;
    }

    public Log log() {
        return log;
    }

    /** Whether the partition is still there, and its policy still asks for compaction. */
    public boolean isWanted() {
        return !partition.isDeleted() && partition.stream().options().compacts();
    }

    public CompactionOptions options() {
        return partition.stream().options().compaction();
    }

    /** When the record at this offset has waited as long as it may, or {@link Task#NEVER}. */
    public long overdueMillis(long offset) {
        long lagMillis = options().maxLagMillis();
        return lagMillis == StreamOptions.UNLIMITED
                ? Task.NEVER
                : sections.at(offset).openedMillis() + lagMillis;
    }

    /** Whether a closed section is not yet below the horizon. */
    boolean isHeldBack() {
        return isWanted()
                && Math.max(log.horizon(), sections.first()) < sections.open().first();
    }

    /** Moves the horizon as far as it may go, and returns when time alone could move it further. */
    long advance() {
        if (!isWanted()) {
            return Task.NEVER;
        }
        if (closingMillis() <= context.nowMillis()) {
            sections.close();
        }
        while (isHeldBack()) {
            if (!context.mayWork()) {
                return context.nowMillis();
            }
            context.spendWork(Sections.WORK);
            Section next = sections.at(log.horizon());
            if (next.end() > partition.stableEnd()) {
                break;
            }
            long ripeMillis = next.appendedMillis() + options().minLagMillis();
            if (ripeMillis > context.nowMillis()) {
                return Math.min(ripeMillis, closingMillis());
            }
            log.raiseHorizon(next.end());
            announce();
        }
        return closingMillis();
    }

    /** Has this replica look at it again, or forget it. */
    void announce() {
        partition.stream().shared().setWorthALook(this, isWanted() && log.horizon() > 0);
    }

    /** The last records of a quiet partition are compacted too. */
    private long closingMillis() {
        Section open = sections.open();
        return open.isEmpty()
                ? Task.NEVER
                : open.openedMillis() + partition.stream().options().sectionMillis();
    }
}
