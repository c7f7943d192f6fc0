package io.millrace.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemberFolderTest {
    private static final long CLUSTER = 7;
    private static final Membership PAIR = new Membership(List.of(new Voter(1, 1), new Voter(2, 1)), List.of());

    private final Dice dice = new Dice(1);
    private final FakeDisk disk = new FakeDisk(dice.fork());

    private final JournalFolder folder =
            new JournalFolder(disk, new Journal.Sizes(8 << 10, 2, 0), Runnable::run, dice.generator());

    @Test
    void aFolderRefusesAnotherNodesId() {
        new MemberFolder(folder, 2).join(CLUSTER).close();

        assertThatThrownBy(() -> new MemberFolder(folder, 3).open())
                .hasMessageContaining("belongs to node 2, not to node 3");
    }

    @Test
    void aLoneNodeRefusesAMembersFolder() {
        new MemberFolder(folder, 1).join(CLUSTER).close();

        assertThatThrownBy(() -> new LocalJournal(folder, 1, 0))
                .hasMessageContaining("belongs to a member of a cluster");
    }

    @Test
    void aDetachedFolderKeepsEveryEntryForALoneNode() {
        try (ReplicaLog log = new MemberFolder(folder, 2).join(CLUSTER)) {
            log.append(List.of(PAIR.toEntry(1, 3), batch(2, 3)));
        }

        MemberFolder.detach(folder, 0);
        disk.cutPower();

        try (LocalJournal lone = new LocalJournal(folder, 2, 0)) {
            lone.propose(content(3));
            assertThat(List.of(lone.read(1), lone.read(2), lone.read(3)))
                    .containsExactly(ByteBuffer.allocate(0), content(2), content(3));
        }
    }

    @Test
    void aDetachedJournalGoesOnFromACheckpointThatIsAheadOfIt() {
        try (ReplicaLog log = new MemberFolder(folder, 2).join(CLUSTER)) {
            log.append(List.of(batch(1, 1)));
        }

        MemberFolder.detach(folder, 40);

        try (LocalJournal lone = new LocalJournal(folder, 2, 40)) {
            lone.propose(content(41));
            assertThat(lone.read(41)).isEqualTo(content(41));
        }
    }

    @Test
    void aFolderWhoseCheckpointIsLostIsNotDetached() {
        try (ReplicaLog log = new MemberFolder(folder, 2).join(CLUSTER)) {
            log.restartAt(new Manifest(40, 1, PAIR));
        }

        assertThatThrownBy(() -> MemberFolder.detach(folder, 39)).hasMessageContaining("has lost its checkpoint");
        assertThat(new MemberFolder(folder, 2).open().manifest().index()).isEqualTo(40);
    }

    @Test
    void aLoneNodesFolderIsNotDetached() {
        assertThatThrownBy(() -> MemberFolder.detach(folder, 0)).hasMessageContaining("does not belong to a cluster");
    }

    @Test
    void newsOfACommitWaitsUntilAnotherLeadersTailIsReplaced() {
        try (ReplicaLog log = new MemberFolder(folder, 2).join(CLUSTER)) {
            log.append(List.of(batch(1, 1), batch(2, 1)));

            log.commit(2, 2);
            assertThat(log.read(2)).isNull();

            log.truncateAfter(1);
            log.append(List.of(batch(2, 2)));
            assertThat(log.read(2)).isEqualTo(content(2));
        }
    }

    @Test
    void olderNewsOfACommitCountsWhileTheLatestIsOutOfReach() {
        try (ReplicaLog log = new MemberFolder(folder, 2).join(CLUSTER)) {
            log.append(List.of(batch(1, 1), batch(2, 1)));

            log.commit(9, 2);
            log.commit(2, 1);

            assertThat(log.read(2)).isEqualTo(content(2));
        }
    }

    private static JournalEntry batch(long index, long term) {
        return new JournalEntry(index, term, JournalEntry.Kind.BATCH, content(index));
    }

    private static ByteBuffer content(long index) {
        return ByteBuffer.allocate(Long.BYTES).putLong(0, index);
    }
}
