package io.millrace.journal.raft;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import io.millrace.journal.JournalEntry;
import io.millrace.journal.ReplicaLog;
import io.millrace.store.disk.DamageException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry that is read only when more than its term is wanted. JRaft asks for a whole entry to learn a term, with each
 * heartbeat, also to a follower that is away and far behind.
 */
final class StoredEntry extends LogEntry {
    private final ReplicaLog log;
    private final GroupEvents events;
    private @Nullable LogEntry loaded;

    StoredEntry(long index, ReplicaLog log, GroupEvents events) {
        this.log = log;
        this.events = events;
        setId(new LogId(index, log.termAt(index)));
    }

    @Override
    public EntryType getType() {
        return load().getType();
    }

    @Override
    public List<PeerId> getPeers() {
        return load().getPeers();
    }

    @Override
    public List<PeerId> getOldPeers() {
        return load().getOldPeers();
    }

    @Override
    public ByteBuffer getData() {
        return load().getData();
    }

    /** After an exception JRaft would keep its locks. So it gets an empty entry, which a failed group never sends. */
    private LogEntry load() {
        if (loaded == null) {
            loaded = new LogEntry(EntryType.ENTRY_TYPE_DATA);
            events.attempt(() -> {
                JournalEntry entry = log.entry(getId().getIndex());
                if (entry == null || entry.term() != getId().getTerm()) {
                    throw new DamageException("batch " + getId().getIndex() + " was freed while it was being read");
                }
                loaded = Translation.logEntry(entry);
            });
        }
        return loaded;
    }
}
