package io.millrace.engine.view;

import io.millrace.engine.command.queue.RedriveStatus;
import java.util.List;

/**
 * A queue at one moment.
 *
 * @param delayed those that wait for a time: their own, or a retry's
 * @param out those that are delivered and not yet settled
 * @param redrives its latest few, the newest first
 */
public record QueueSummary(
        long waiting, long delayed, long out, int consumers, boolean paused, List<RedriveStatus> redrives) {}
