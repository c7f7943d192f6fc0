package io.millrace.server;

import io.millrace.store.activity.ActivityLimits;
import java.time.Duration;

/**
 * The settings of the activity log.
 *
 * @param maxBytes 0 to go by the size of the disk
 */
record ActivityOptions(boolean enabled, long maxBytes, Duration maxAge) {
    private static final long MIN_BYTES = 1 << 20;
    private static final long MAX_DEFAULT_BYTES = 8L << 30;
    private static final int DEFAULT_DISK_SHARE = 20;

    static ActivityOptions of(Settings settings) {
        long maxBytes = settings.bytes(Setting.ACTIVITY_MAX_SIZE, 0, 1L << 40);
        settings.check(
                Setting.ACTIVITY_MAX_SIZE, "0, or at least 1MiB", maxBytes, maxBytes == 0 || maxBytes >= MIN_BYTES);
        return new ActivityOptions(
                settings.flag(Setting.ACTIVITY_ENABLED),
                maxBytes,
                settings.duration(Setting.ACTIVITY_MAX_AGE, Duration.ofMinutes(1), Duration.ofDays(3_650)));
    }

    ActivityLimits limits(long diskBytes) {
        long bytes = maxBytes > 0
                ? maxBytes
                : Math.max(MIN_BYTES, Math.min(diskBytes / DEFAULT_DISK_SHARE, MAX_DEFAULT_BYTES));
        return enabled ? new ActivityLimits(bytes, maxAge.toMillis()) : ActivityLimits.OFF;
    }
}
