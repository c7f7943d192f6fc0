package io.millrace.journal.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import io.millrace.journal.JournalEntry;
import io.millrace.journal.Membership;
import io.millrace.journal.ReplicaLog;
import java.util.List;

/** JRaft's log, in the journal's files. */
final class EntryStorage implements LogStorage {
    private final ReplicaLog log;
    private final Snapshots snapshots;
    private final GroupEvents events;

    EntryStorage(ReplicaLog log, Snapshots snapshots, GroupEvents events) {
        this.log = log;
        this.snapshots = snapshots;
        this.events = events;
    }

    @Override
    public boolean init(LogStorageOptions options) {
        for (long index : log.changesOfMembership()) {
            JournalEntry entry = requireNonNull(log.entry(index));
            Membership membership = Membership.of(entry);
            options.getConfigurationManager()
                    .add(new ConfigurationEntry(
                            new LogId(index, entry.term()),
                            Translation.configuration(membership.voters()),
                            Translation.configuration(membership.outgoing())));
        }
        return true;
    }

    /** JRaft asks only when it starts. Recovery has not checked what the manifest covers. */
    @Override
    public long getFirstLogIndex() {
        return log.manifest().index() + 1;
    }

    @Override
    public long getLastLogIndex() {
        return log.lastIndex();
    }

    @Override
    public LogEntry getEntry(long index) {
        return new StoredEntry(index, log, events);
    }

    @Override
    @SuppressWarnings("deprecation")
    public long getTerm(long index) {
        return log.termAt(index);
    }

    @Override
    public boolean appendEntry(LogEntry entry) {
        return appendEntries(List.of(entry)) == 1;
    }

    @Override
    public int appendEntries(List<LogEntry> entries) {
        List<JournalEntry> translated = entries.stream().map(Translation::entry).toList();
        boolean appended = events.attempt(() -> {
            if (log.append(translated)) {
                events.onCommitted();
            }
            if (translated.stream().anyMatch(entry -> entry.kind() == JournalEntry.Kind.MEMBERSHIP)) {
                events.onMembershipChanged();
            }
        });
        return appended ? entries.size() : 0;
    }

    /** Past the end of the log, it follows a snapshot from the leader. */
    @Override
    public boolean truncatePrefix(long firstKept) {
        return firstKept - 1 > log.lastIndex()
                ? reset(firstKept)
                : events.attempt(() -> {
                    log.dropBefore(firstKept - 1);
                    snapshots.forgetBefore(firstKept);
                });
    }

    @Override
    public boolean truncateSuffix(long lastKept) {
        return events.attempt(() -> {
            log.truncateAfter(lastKept);
            events.onMembershipChanged();
        });
    }

    @Override
    public boolean reset(long nextIndex) {
        return events.attempt(() -> {
            log.restartAt(snapshots.installedAt(nextIndex - 1));
            events.onMembershipChanged();
        });
    }

    @Override
    public void shutdown() {}
}
