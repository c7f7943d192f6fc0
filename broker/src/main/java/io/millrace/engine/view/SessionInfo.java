package io.millrace.engine.view;

import java.util.List;

/**
 * A channel, or its like, at one moment.
 *
 * @param uncommitted the settlements that wait for a commit
 */
public record SessionInfo(
        int number,
        int prefetch,
        int sharedPrefetch,
        int unacknowledged,
        int uncommitted,
        List<ConsumerInfo> consumers) {}
