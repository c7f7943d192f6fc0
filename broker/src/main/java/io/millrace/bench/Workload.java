package io.millrace.bench;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The load that a run puts on its target.
 *
 * @param rate messages a second from all senders together, or null for as many as the broker confirms
 * @param timeout how long a confirm, or the next of the remaining deliveries, may take
 */
record Workload(
        int senders,
        int receivers,
        BatchSize batch,
        int messageBytes,
        @Nullable Integer rate,
        Duration warmUp,
        Duration duration,
        Duration timeout) {}
