package io.millrace.journal;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The last entries of a journal, which followers and the engine are about to ask for. Any thread may call. */
final class RecentEntries {
    private static final int MAX_ENTRIES = 1024;

    private final TreeMap<Long, JournalEntry> byIndex = new TreeMap<>();
    private final long maxBytes;
    private long bytes;

    RecentEntries(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized @Nullable JournalEntry get(long index) {
        return byIndex.get(index);
    }

    /** The very last always stays, however large. */
    synchronized void add(JournalEntry entry) {
        byIndex.put(entry.index(), entry);
        bytes += entry.content().capacity();
        while (byIndex.size() > 1 && (bytes > maxBytes || byIndex.size() > MAX_ENTRIES)) {
            bytes -= byIndex.pollFirstEntry().getValue().content().capacity();
        }
    }

    synchronized void clear() {
        byIndex.clear();
        bytes = 0;
    }
}
