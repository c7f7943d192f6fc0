package io.millrace.store.activity;

/**
 * How much of the activity is kept. The oldest goes first, a file at a time.
 *
 * @param maxBytes 0 to keep none
 */
public record ActivityLimits(long maxBytes, long maxAgeMillis) {
    public static final ActivityLimits OFF = new ActivityLimits(0, 0);

    private static final long MAX_FILE_BYTES = 16 << 20;
    private static final int MAX_PAGE_BYTES = 32 << 10;
    private static final int MIN_FILES = 8;

    public boolean isOn() {
        return maxBytes > 0;
    }

    long fileBytes() {
        return Math.min(MAX_FILE_BYTES, maxBytes / MIN_FILES);
    }

    long fileMillis() {
        return maxAgeMillis / MIN_FILES;
    }

    int pageBytes() {
        return (int) Math.min(MAX_PAGE_BYTES, fileBytes() / 4);
    }
}
