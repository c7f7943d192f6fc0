package io.millrace.saved;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.journal.Journal;
import io.millrace.journal.JournalEntry;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.Manifest;
import io.millrace.journal.MemberFolder;
import io.millrace.journal.Membership;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Voter;
import io.millrace.store.disk.LocalDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what three stopped members keep for Raft. Releases have saved this text, so its form must stay. */
final class RaftState {
    static final List<Integer> NODES = List.of(1, 2, 3);

    private static final Journal.Sizes SIZES = new Journal.Sizes(8 << 20, 10, 1 << 30);

    private RaftState() {}

    static Path dataOf(Path cluster, int node) {
        return cluster.resolve("node-" + node);
    }

    static String describe(Path cluster) {
        return String.join("\n", ofEach(cluster, RaftState::describe));
    }

    static List<Voter> voters(Path cluster) {
        return ofEach(cluster, ReplicaLog::self);
    }

    private static <T> List<T> ofEach(Path cluster, Function<ReplicaLog, T> reading) {
        List<T> all = new ArrayList<>();
        for (int node : NODES) {
            LocalDisk disk = new LocalDisk(dataOf(cluster, node).resolve("shards/0"));
            JournalFolder folder = new JournalFolder(disk, SIZES, Runnable::run, new Random(node));
            try (ReplicaLog log = requireNonNull(new MemberFolder(folder, node).open())) {
                all.add(reading.apply(log));
            }
        }
        return all;
    }

    private static String describe(ReplicaLog log) {
        Manifest manifest = log.manifest();
        List<String> lines = new ArrayList<>();
        lines.add("voter " + name(log.self()) + " of cluster "
                + Long.toHexString(log.identity().cluster()));
        lines.add("term " + log.term() + ", voted for " + name(log.vote()));
        lines.add("manifest at " + manifest.index() + " in term " + manifest.term() + names(manifest.membership()));
        for (long index = manifest.index(); index <= log.lastIndex(); index++) {
            JournalEntry entry = requireNonNull(log.entry(index));
            lines.add(index + " in term " + entry.term() + ": " + entry.kind()
                    + (entry.kind() == JournalEntry.Kind.MEMBERSHIP ? names(Membership.of(entry)) : ""));
        }
        return String.join("\n  ", lines) + "\n";
    }

    private static String names(Membership membership) {
        return names(", voters ", membership.voters()) + names(", outgoing ", membership.outgoing());
    }

    private static String names(String label, List<Voter> voters) {
        return voters.isEmpty() ? "" : voters.stream().map(RaftState::name).collect(joining(" ", label, ""));
    }

    private static String name(@Nullable Voter voter) {
        return voter == null ? "nobody" : voter.node() + "/" + voter.folder();
    }
}
