package io.millrace.store;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.disk.FileHeader;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An immutable file of messages, and who still needs it.
 *
 * <p>After its header come records, each followed by a CRC32C: for every run its blocks of entries, the chunks of its
 * large bodies and its block index; then the directory of runs; and last the directory's position and length.
 *
 * <p>The checksums cover the stamp in its header, which is the id that it was written under. A copy on another node
 * keeps the stamp, and has an id of that node in its name.
 */
final class Segment {
    static final String FOLDER = "segments";
    static final FileHeader HEADER = new FileHeader("MRSG", 1);
    static final int FOOTER_BYTES = Long.BYTES + Integer.BYTES;

    private static final Pattern NAME = Pattern.compile("(\\d{16})\\.segment");

    private final Disk disk;
    private final long id;
    private final String path;
    private final long stamp;
    private final long checkpoint;
    private final List<Run> users = new ArrayList<>(1);
    private final AtomicInteger pins = new AtomicInteger();
    private int liveUsers;
    private long fileBytes;
    private int seal;
    private long weight;
    private long liveWeight;
    private boolean shrinking;
    private boolean beingReplaced;
    private boolean merging;
    private boolean givenUp;
    private long keptUntilCheckpoint;

    private Segment(Disk disk, long id, long stamp, long checkpoint) {
        this.disk = disk;
        this.id = id;
        this.path = path(id);
        this.stamp = stamp;
        this.checkpoint = checkpoint;
    }

    static Segment toWrite(Disk disk, long id, long checkpoint) {
        return new Segment(disk, id, id, checkpoint);
    }

    /** Checks the header of an existing file. */
    static Segment onDisk(Disk disk, long id) {
        String name = disk.describe(path(id));
        try (DiskFile file = disk.open(path(id))) {
            return new Segment(disk, id, HEADER.check(file, name), Long.MIN_VALUE);
        } catch (UncheckedIOException e) {
            throw e.getCause() instanceof NoSuchFileException ? new DamageException(name + " is missing") : e;
        }
    }

    /** The ids of all the files in the folder, rising. */
    static List<Long> idsOn(Disk disk) {
        return disk.list(FOLDER).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.parseLong(name.group(1)))
                .toList();
    }

    static long firstFreeId(Disk disk) {
        return 1 + idsOn(disk).stream().reduce(0L, Math::max);
    }

    static String path(long id) {
        return String.format(Locale.ROOT, "%s/%016d.segment", FOLDER, id);
    }

    long id() {
        return id;
    }

    long stamp() {
        return stamp;
    }

    /** The number of the checkpoint that wrote it. For a file that was found at start-up, it is below all others. */
    long checkpoint() {
        return checkpoint;
    }

    /** The checksum of its directory. */
    int seal() {
        return seal;
    }

    Disk disk() {
        return disk;
    }

    String path() {
        return path;
    }

    DamageException damage(long position, String finding) {
        return new DamageException(disk.describe(path()), position, finding);
    }

    void describe(long size, int directoryChecksum, List<Run> runs) {
        seal = directoryChecksum;
        fileBytes = size;
        weight = runs.stream().mapToLong(Run::weight).sum();
    }

    long fileBytes() {
        return fileBytes;
    }

    /** An estimate, which takes the entries of a run to be of one size. */
    long liveBytes() {
        return (long) ((double) fileBytes * liveWeight / weight);
    }

    void addLiveWeight(long change) {
        liveWeight += change;
        shrinking |= change < 0;
    }

    /** Whether entries were released since this was last asked. */
    boolean hasShrunk() {
        boolean answer = shrinking;
        shrinking = false;
        return answer;
    }

    void noteRunReplaced() {
        beingReplaced = true;
    }

    /** Whether a checkpoint wrote some of its runs elsewhere since this was last asked. */
    boolean isBeingReplaced() {
        boolean answer = beingReplaced;
        beingReplaced = false;
        return answer;
    }

    /** Whether its runs weigh more than it holds, because they have large bodies in common. */
    boolean sharesBodies() {
        return weight > fileBytes;
    }

    void addUser(Run run) {
        users.add(run);
        liveUsers++;
    }

    void removeUser() {
        if (--liveUsers < users.size() / 2) {
            users.removeIf(run -> run.log() == null);
        }
    }

    int liveRuns() {
        return liveUsers;
    }

    boolean isUsed() {
        return liveUsers > 0;
    }

    void startMerging() {
        merging = true;
        users.stream().map(Run::log).filter(Objects::nonNull).forEach(Log::revisit);
    }

    boolean isMerging() {
        return merging;
    }

    /** An entry in memory points at a body here, until that checkpoint has copied it. */
    void keepUntil(long checkpoint) {
        keptUntilCheckpoint = checkpoint;
    }

    /** Its file may be deleted from now on, so no pin holds it. */
    void giveUp() {
        givenUp = true;
    }

    boolean isGivenUp() {
        return givenUp;
    }

    AtomicInteger pins() {
        return pins;
    }

    boolean isNeededAfter(long checkpoint) {
        return keptUntilCheckpoint > checkpoint || pins.get() > 0;
    }
}
