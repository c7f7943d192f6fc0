package io.millrace.engine.command.share;

/**
 * What a share group's settings, and the operator's, say about its records.
 *
 * @param maxDeliveries of one record
 * @param maxLocks how many records of one partition may be locked, or be waiting after a lock
 */
public record SharePolicy(int lockMillis, int maxDeliveries, int maxLocks, boolean committedOnly, boolean renews) {
    public static final String LOCK_DURATION = "share.record.lock.duration.ms";
    public static final String DELIVERY_LIMIT = "share.delivery.count.limit";
    public static final String LOCK_LIMIT = "share.partition.max.record.locks";
    public static final String ISOLATION = "share.isolation.level";
    public static final String RENEWAL = "share.renew.acknowledge.enable";
}
