package io.millrace.store.activity;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.FileHeader;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An activity file that has its index.
 *
 * <p>After its header come {@link Frames}: the pages; an empty frame; the index, in blocks of sorted entries that each hold a
 * term and a page's position; a summary, with each block's first term; and last the summary's position. Pages that recovery
 * has cut off may lie before the empty frame.
 *
 * @param lastIndex that of its last page
 * @param firstMillis of its first event; {@link Long#MAX_VALUE} if it has none
 */
record ClosedFile(long number, long bytes, long lastIndex, long firstMillis, long lastMillis) {
    static final String FOLDER = "activity";
    static final FileHeader HEADER = new FileHeader("MRAC", 1);

    private static final Pattern NAME = Pattern.compile("(\\d{16})\\.activity");
    private static final int BLOCK_ENTRIES = 512;
    private static final int FULL_BLOCK_BYTES = Frames.OVERHEAD_BYTES + BLOCK_ENTRIES * Long.BYTES;
    private static final int FOOTER_BYTES = Frames.OVERHEAD_BYTES + Long.BYTES;

    private record Summary(long lastIndex, long firstMillis, long lastMillis, long blocksAt, List<Integer> firstTerms) {
        static Summary read(Frames frames) {
            Decoder in = new Decoder(frames.read(footer(frames)));
            return new Summary(
                    in.number(), in.number(), in.number(), in.number(), in.list(each -> (int) each.signed()));
        }

        ByteBuffer encode() {
            Encoder out = new Encoder()
                    .number(lastIndex)
                    .number(firstMillis)
                    .number(lastMillis)
                    .number(blocksAt);
            return out.list(firstTerms, (term, to) -> to.signed(term)).view();
        }

        private static long footer(Frames frames) {
            long position = frames.file().size() - FOOTER_BYTES;
            ByteBuffer footer = frames.read(position);
            // The last page of a file without an index could be just as long. No page's first byte is zero.
            if (footer.remaining() != Long.BYTES || footer.get(0) != 0) {
                throw new DamageException(frames.name(), position, "it does not end with its index");
            }
            return footer.getLong();
        }
    }

    static String path(long number) {
        return String.format(Locale.ROOT, "%s/%016d.activity", FOLDER, number);
    }

    /** Rising. */
    static List<Long> numbersOn(Disk disk) {
        return disk.list(FOLDER).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.parseLong(name.group(1)))
                .toList();
    }

    static Frames open(Disk disk, long number) {
        String path = path(number);
        return new Frames(disk.open(path), disk.describe(path), number);
    }

    /** @throws DamageException also if a crash has left the file without its index */
    static ClosedFile read(Disk disk, long number) {
        try (Frames frames = open(disk, number)) {
            HEADER.check(frames.file(), frames.name());
            Summary summary = Summary.read(frames);
            return new ClosedFile(
                    number, frames.file().size(), summary.lastIndex(), summary.firstMillis(), summary.lastMillis());
        }
    }

    static ClosedFile finish(
            Frames frames, LongBuffer sortedEntries, long lastIndex, long firstMillis, long lastMillis) {
        long blocksAt = frames.write(frames.file().size(), ByteBuffer.allocate(0));
        long end = blocksAt;
        List<Integer> firstTerms = new ArrayList<>();
        for (int from = 0; from < sortedEntries.limit(); from += BLOCK_ENTRIES) {
            LongBuffer entries = sortedEntries.slice(from, Math.min(BLOCK_ENTRIES, sortedEntries.limit() - from));
            ByteBuffer block = ByteBuffer.allocate(entries.remaining() * Long.BYTES);
            firstTerms.add(termOf(entries.get(0)));
            block.asLongBuffer().put(entries);
            end = frames.write(end, block);
        }
        long footerAt =
                frames.write(end, new Summary(lastIndex, firstMillis, lastMillis, blocksAt, firstTerms).encode());
        // A footer vouches for all before it.
        frames.file().sync();
        long bytes = frames.write(footerAt, ByteBuffer.allocate(Long.BYTES).putLong(0, end));
        frames.file().sync();
        return new ClosedFile(frames.number(), bytes, lastIndex, firstMillis, lastMillis);
    }

    /** The positions of the pages that may have any of these terms. */
    static SortedSet<Long> find(Frames frames, int[] terms) {
        Summary summary = Summary.read(frames);
        List<Integer> firsts = summary.firstTerms();
        SortedSet<Long> positions = new TreeSet<>();
        for (int term : terms) {
            for (int block = 0; block < firsts.size() && firsts.get(block) <= term; block++) {
                if (block + 1 == firsts.size() || firsts.get(block + 1) >= term) {
                    LongBuffer entries = frames.read(summary.blocksAt() + (long) block * FULL_BLOCK_BYTES)
                            .asLongBuffer();
                    while (entries.hasRemaining()) {
                        long entry = entries.get();
                        if (termOf(entry) == term) {
                            positions.add(positionOf(entry));
                        }
                    }
                }
            }
        }
        return positions;
    }

    /** Reads all that a search could. */
    static void verify(Frames frames) {
        HEADER.check(frames.file(), frames.name());
        Summary summary = Summary.read(frames);
        SortedSet<Long> pages = new TreeSet<>();
        for (int block = 0; block < summary.firstTerms().size(); block++) {
            LongBuffer entries = frames.read(summary.blocksAt() + (long) block * FULL_BLOCK_BYTES)
                    .asLongBuffer();
            while (entries.hasRemaining()) {
                pages.add(positionOf(entries.get()));
            }
        }
        pages.forEach(frames::read);
    }

    static long entry(int term, long position) {
        return (long) term << Integer.SIZE | Math.toIntExact(position);
    }

    static int termOf(long entry) {
        return (int) (entry >> Integer.SIZE);
    }

    static long positionOf(long entry) {
        return (int) entry;
    }
}
