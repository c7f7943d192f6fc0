package io.millrace.engine.view;

import java.util.List;

/**
 * A channel, or its like, at one moment.
 *
 * @param uncommitted the settlements that wait for a commit
 * @param confirms whether a publish has asked for a confirm, since this node started
 */
public record SessionInfo(
        int number,
        int prefetch,
        int sharedPrefetch,
        int unacknowledged,
        int uncommitted,
        boolean confirms,
        List<ConsumerInfo> consumers) {}
