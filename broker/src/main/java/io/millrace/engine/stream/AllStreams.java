package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;

import io.millrace.engine.core.Context;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the streams of all virtual hosts share. */
public final class AllStreams {
    private final Context context;
    private final Unpackers unpackers;
    private final DiskBudget diskBudget;

    /** This replica's own, and no part of the state. */
    private final Set<Compactable> worthALook = new LinkedHashSet<>();

    /** The streams that have come or gone since their names were last taken. It is no part of the state either. */
    private final Set<Stream> renamed = new LinkedHashSet<>();

    private long partitions;

    public AllStreams(Context context) {
        this.context = context;
        this.diskBudget = new DiskBudget(context);
        this.unpackers = new Unpackers(context.store().sizes().cacheBytes());
    }

    Unpackers unpackers() {
        return unpackers;
    }

    /** Hands over the partitions whose horizon or settings have changed since the last call, or since start-up. */
    public void takeCompactable(Collection<Compactable> into) {
        if (!worthALook.isEmpty()) {
            into.addAll(worthALook);
            worthALook.clear();
        }
    }

    /** Brings a map of all streams' names up to date, which must have been empty at start-up. */
    public void takeNames(Map<Long, String> namesById) {
        if (!renamed.isEmpty()) {
            renamed.forEach(
                    stream -> namesById.compute(stream.id(), (id, old) -> stream.isDeleted() ? null : stream.name()));
            renamed.clear();
        }
    }

    void onNameChanged(Stream stream) {
        renamed.add(stream);
    }

    void setWorthALook(Compactable partition, boolean isWorthIt) {
        if (isWorthIt) {
            worthALook.add(partition);
        } else {
            worthALook.remove(partition);
        }
    }

    DiskBudget diskBudget() {
        return diskBudget;
    }

    void requireRoomFor(long more) {
        long max = context.progress().streamRules().maxPartitions();
        if (partitions + more > max) {
            throw AGAINST_POLICY.because(
                    more + " more partitions would pass the broker's limit of " + max + "; it has " + partitions);
        }
    }

    void countPartitions(int change) {
        partitions += change;
    }
}
