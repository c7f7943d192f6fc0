package io.millrace.journal.raft;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.util.Endpoint;
import io.millrace.codec.MalformedException;
import io.millrace.journal.JournalEntry;
import io.millrace.journal.Manifest;
import io.millrace.journal.Membership;
import io.millrace.journal.Voter;
import java.util.List;
import java.util.Objects;

/**
 * Between our types and JRaft's. It knows a voter as {@code node:ID:FOLDER}, in the place of a host, a port and an
 * index, so an address can change without a change of members.
 */
final class Translation {
    private static final String HOST = "node";

    private Translation() {}

    static PeerId peer(Voter voter) {
        return new PeerId(HOST, voter.node(), voter.folder());
    }

    static Voter voter(PeerId peer) {
        return new Voter(peer.getPort(), peer.getIdx());
    }

    static Voter voter(String name) {
        PeerId peer = PeerId.parsePeer(name);
        if (peer == null) {
            throw new MalformedException("a voter's name cannot be read");
        }
        return voter(peer);
    }

    static int node(Endpoint endpoint) {
        return endpoint.getPort();
    }

    static Configuration configuration(List<Voter> voters) {
        return new Configuration(peers(voters));
    }

    static JournalEntry entry(LogEntry entry) {
        LogId id = entry.getId();
        if (entry.getType() == EntryType.ENTRY_TYPE_CONFIGURATION) {
            List<PeerId> outgoing = Objects.requireNonNullElse(entry.getOldPeers(), List.of());
            return new Membership(voters(entry.getPeers()), voters(outgoing)).toEntry(id.getIndex(), id.getTerm());
        }
        return new JournalEntry(id.getIndex(), id.getTerm(), JournalEntry.Kind.BATCH, entry.sliceData());
    }

    static LogEntry logEntry(JournalEntry entry) {
        LogEntry translated = new LogEntry(EntryType.ENTRY_TYPE_DATA);
        translated.setId(new LogId(entry.index(), entry.term()));
        if (entry.kind() == JournalEntry.Kind.MEMBERSHIP) {
            Membership membership = Membership.of(entry);
            translated.setType(EntryType.ENTRY_TYPE_CONFIGURATION);
            translated.setPeers(peers(membership.voters()));
            if (!membership.outgoing().isEmpty()) {
                translated.setOldPeers(peers(membership.outgoing()));
            }
        } else {
            translated.setData(entry.content().duplicate());
        }
        return translated;
    }

    static Manifest manifest(SnapshotMeta meta) {
        return new Manifest(
                meta.getLastIncludedIndex(),
                meta.getLastIncludedTerm(),
                new Membership(
                        meta.getPeersList().stream().map(Translation::voter).toList(),
                        meta.getOldPeersList().stream().map(Translation::voter).toList()));
    }

    static SnapshotMeta meta(Manifest manifest) {
        SnapshotMeta.Builder meta =
                SnapshotMeta.newBuilder().setLastIncludedIndex(manifest.index()).setLastIncludedTerm(manifest.term());
        manifest.membership()
                .voters()
                .forEach(voter -> meta.addPeers(peer(voter).toString()));
        manifest.membership()
                .outgoing()
                .forEach(voter -> meta.addOldPeers(peer(voter).toString()));
        return meta.build();
    }

    private static List<PeerId> peers(List<Voter> voters) {
        return voters.stream().map(Translation::peer).toList();
    }

    private static List<Voter> voters(List<PeerId> peers) {
        return peers.stream().map(Translation::voter).toList();
    }
}
