package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;

import io.millrace.engine.core.Context;

/** What the streams of all virtual hosts share. */
public final class AllStreams {
    private final Context context;
    private final Unpackers unpackers;
    private long partitions;

    public AllStreams(Context context) {
        this.context = context;
        this.unpackers = new Unpackers(context.store().sizes().cacheBytes());
    }

    Unpackers unpackers() {
        return unpackers;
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
