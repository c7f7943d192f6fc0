package io.millrace.store.activity;

/**
 * A log, as users know it.
 *
 * @param id tells it from others of its name: the levels of a priority queue, or one that was deleted and made again
 * @param partition {@link #QUEUE} if it is not a stream's
 */
public record Place(long id, String virtualHost, String name, int partition) {
    public static final int QUEUE = -1;

    /** A queue goes by the partition 0. */
    boolean hasNameOf(Place other) {
        return virtualHost.equals(other.virtualHost)
                && name.equals(other.name)
                && Math.max(0, partition) == Math.max(0, other.partition);
    }
}
