package io.millrace.journal;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Who votes.
 *
 * @param outgoing during a change, those who voted before it; both groups must then agree
 */
public record Membership(List<Voter> voters, List<Voter> outgoing) {
    public static final Membership NONE = new Membership(List.of(), List.of());

    public static Membership of(JournalEntry entry) {
        return read(new Decoder(entry.content()));
    }

    public JournalEntry toEntry(long index, long term) {
        Encoder out = new Encoder();
        write(out);
        return new JournalEntry(index, term, JournalEntry.Kind.MEMBERSHIP, out.view());
    }

    public SortedSet<Integer> nodes() {
        return voters.stream().map(Voter::node).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether it votes whichever way a change ends. */
    public boolean includes(Voter voter) {
        return voters.contains(voter) && (outgoing.isEmpty() || outgoing.contains(voter));
    }

    /** Whether one node decides alone, or did so until the change that is under way. */
    public boolean isSolitary() {
        return voters.size() == 1 || outgoing.size() == 1;
    }

    void write(Encoder out) {
        out.list(voters, Voter::write).list(outgoing, Voter::write);
    }

    static Membership read(Decoder in) {
        return new Membership(in.list(Voter::read), in.list(Voter::read));
    }
}
