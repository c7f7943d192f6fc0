package io.millrace.journal;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.journal.peer.Identity;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.disk.FileHeader;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a member of a cluster must never forget, apart from its journal. They fill one small file, which is replaced as
 * a whole. Its name says whose they are, so that even after damage the node knows its cluster.
 *
 * @param reachedIndex the journal has been synced up to here, for good; 0 if it has never acknowledged an entry
 */
record Pledges(Identity identity, long term, @Nullable Voter vote, Manifest manifest, long reachedIndex) {
    private static final String FOLDER = "raft";
    private static final String UNFINISHED = FOLDER + "/pledges.new";
    private static final Pattern NAME = Pattern.compile("cluster-([0-9a-f]{16})-node-(\\d{1,9})");
    private static final FileHeader HEADER = new FileHeader("MRRF", 1);
    private static final int MAX_BYTES = 4096;

    /** Those of a new voter. */
    static Pledges none(long cluster, int node, RandomGenerator random) {
        return new Pledges(
                new Identity(cluster, node, random.nextInt(1, Integer.MAX_VALUE)), 0, null, Manifest.NONE, 0);
    }

    static boolean areIn(Disk disk) {
        return ownerIn(disk) != null;
    }

    /** The cluster and node that the folder belongs to, if it does. */
    static @Nullable Identity ownerIn(Disk disk) {
        return disk.list(FOLDER).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name ->
                        new Identity(Long.parseUnsignedLong(name.group(1), 16), Integer.parseInt(name.group(2)), 0))
                .findFirst()
                .orElse(null);
    }

    static Pledges load(Disk disk, Identity owner) {
        // A killed process may have left a name that only the system's cache knows.
        disk.syncFolder(FOLDER);
        String name = disk.describe(pathOf(owner));
        try (DiskFile file = disk.open(pathOf(owner))) {
            long checksum = HEADER.check(file, name);
            ByteBuffer content = ByteBuffer.allocate(MAX_BYTES);
            file.read(FileHeader.BYTES, content);
            if (BatchHeader.checksumOf(content.flip()) != checksum) {
                throw new DamageException(name, FileHeader.BYTES, "it does not match its checksum");
            }
            Decoder in = new Decoder(content);
            return new Pledges(
                    new Identity(owner.cluster(), owner.node(), in.count()),
                    in.number(),
                    in.flag() ? Voter.read(in) : null,
                    Manifest.read(in),
                    in.number());
        }
    }

    static void delete(Disk disk, Identity owner) {
        disk.delete(pathOf(owner));
        disk.syncFolder(FOLDER);
    }

    Voter self() {
        return new Voter(identity.node(), identity.folder());
    }

    Pledges withVote(long newTerm, @Nullable Voter newVote) {
        return new Pledges(identity, newTerm, newVote, manifest, reachedIndex);
    }

    Pledges withJournal(Manifest from, long reached) {
        return new Pledges(identity, term, vote, from, Math.max(from.index(), reached));
    }

    void save(Disk disk) {
        Encoder out = new Encoder().number(identity.folder()).number(term).flag(vote != null);
        if (vote != null) {
            vote.write(out);
        }
        manifest.write(out);
        out.number(reachedIndex);
        try (DiskFile file = disk.create(UNFINISHED)) {
            file.write(0, HEADER.encode(BatchHeader.checksumOf(out.view())));
            file.write(FileHeader.BYTES, out.view());
            file.sync();
        }
        disk.rename(UNFINISHED, pathOf(identity));
        disk.syncFolder(FOLDER);
    }

    private static String pathOf(Identity owner) {
        return String.format(Locale.ROOT, "%s/cluster-%016x-node-%d", FOLDER, owner.cluster(), owner.node());
    }
}
