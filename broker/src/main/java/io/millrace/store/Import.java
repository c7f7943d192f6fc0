package io.millrace.store;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.MalformedException;
import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.table.Keys;
import io.millrace.store.table.TableFile;
import io.millrace.store.table.TableFolder;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to make a peer's checkpoint this node's own, for catch-up and repair alike. It copies the peer's table,
 * looks for the entries that it wants in the segments that are here, and fetches segments for the rest.
 *
 * <p>The old table and its files stay as they are until the last step. What a failed attempt fetched, the next finds
 * here. One thread at a time uses it, while no store is open on the folder.
 */
public final class Import implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Import.class);
    private static final long UNKNOWN = -1;

    /** What the caller does after a step. */
    public sealed interface Next {}

    /** Pass this to {@link Export#answer}, and the answer to the next step. */
    public record Ask(byte[] request) implements Next {}

    /** Take the next step without an answer. */
    public record More() implements Next {}

    /** The checkpoint at this journal index is durable here, and a store can open it. */
    public record Done(long index) implements Next {}

    private final Disk disk;
    private final TableFolder tables;
    private final Store.Sizes sizes;
    private final Coverage coverage = new Coverage();
    private final Deque<Long> localSegments = new ArrayDeque<>();
    private final Deque<Long> peerSegments = new ArrayDeque<>();
    private @Nullable IncomingTable table;
    private @Nullable Request asked;
    private @Nullable Download download;
    private Mark mark = Mark.START;
    private long index = UNKNOWN;
    private long nextSegmentId;
    private boolean closed;

    public Import(Disk disk, TableFolder tables, Store.Sizes sizes) {
        this.disk = disk;
        this.tables = tables;
        this.sizes = sizes;
    }

    /**
     * Does about one segment's work at most. After any exception, the attempt can only be closed.
     *
     * @param answer that to the last step's {@link Ask}, or else null
     * @throws DamageException if the peer's files are damaged
     * @throws MalformedException if the answer is not one to the request, from the same export as those before
     */
    public Next advance(byte @Nullable [] answer) {
        Invariant.check(!closed, "an import went on after its end");
        Request request = asked;
        asked = null;
        if (request == null) {
            Invariant.check(answer == null, "an import got an answer without asking");
            return table == null ? start() : fillNextGaps();
        }
        Decoder in = request.unseal(requireNonNull(answer, "an import got no answer"));
        checkIndex(in.number());
        if (request instanceof Request.Directory directory) {
            return takeDirectory(directory.segmentId(), in);
        }
        return request instanceof Request.Bytes bytes ? takeBytes(bytes.segmentId(), in) : takeRows(in);
    }

    /** How many of the entries that the table wants, as far as it has arrived, are not here yet. */
    public long missingEntries() {
        return coverage.missingEntries();
    }

    /** Closes its files. An unfinished incoming table stays, as a sign, until it is discarded or replaced. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (table != null) {
            table.close();
        }
        if (download != null) {
            download.close();
        }
    }

    private Next start() {
        table = new IncomingTable(tables.openIncoming(), sizes.segmentBytes());
        localSegments.addAll(Segment.idsOn(disk));
        nextSegmentId = Segment.firstFreeId(disk);
        return ask(new Request.Rows(new byte[0]));
    }

    private void checkIndex(long answered) {
        if (index != UNKNOWN && index != answered) {
            throw new MalformedException("a peer went from its checkpoint at batch " + index + " to " + answered);
        }
        index = answered;
    }

    private Next takeRows(Decoder in) {
        byte[] key = {};
        while (in.flag()) {
            key = in.bytes();
            takeRow(key, in.bytes());
        }
        return in.flag() ? ask(new Request.Rows(Keys.after(key))) : fillNextGaps();
    }

    private void takeRow(byte[] key, byte[] value) {
        if (Keys.tag(key) == Store.MARK_TAG) {
            mark = Mark.read("a peer's table", value);
        } else if (Keys.tag(key) == Store.SEGMENT_TAG) {
            peerSegments.add(Keys.number(key, 0));
        } else {
            if (Keys.tag(key) == Store.OBJECT_TAG && Keys.number(key, 0) == Log.KIND) {
                coverage.want(Keys.number(key, 1), Log.State.read(new Decoder(value)));
            }
            requireNonNull(table).add(new TableFile.Change(key, value));
        }
    }

    private Next fillNextGaps() {
        if (coverage.missingEntries() == 0) {
            return finish();
        }
        if (!localSegments.isEmpty()) {
            // The newest first: a merged segment is denser than those that it came from.
            salvage(localSegments.removeLast());
            return new More();
        }
        if (!peerSegments.isEmpty()) {
            // The newest first here too: its runs have replaced any that they overlap.
            return ask(new Request.Directory(peerSegments.removeLast()));
        }
        throw new DamageException(
                "a peer's table wants " + coverage.missingEntries() + " entries that none of its segments has");
    }

    private void salvage(long segmentId) {
        Segment segment;
        List<Run> useful;
        try (SegmentReader reader = new SegmentReader()) {
            segment = Segment.onDisk(disk, segmentId);
            useful = SegmentCheck.usefulParts(coverage.mixable(reader.runs(segment)), coverage, reader);
        } catch (DamageException | MalformedException | UncheckedIOException e) {
            LOG.warn("A peer's copy takes the place of a segment: {}", e.getMessage());
            return;
        }
        if (!useful.isEmpty()) {
            // The checkpoint that wrote it may have been cut short before its sync.
            try (DiskFile file = disk.open(segment.path())) {
                file.sync();
            }
            adopt(segment, useful);
        }
    }

    private Next takeDirectory(long peerSegmentId, Decoder in) {
        long size = in.number();
        SegmentRow row = SegmentRow.read(in);
        if (row.stretches().stream()
                .allMatch(stretch -> coverage.gapsIn(stretch).isEmpty())) {
            return fillNextGaps();
        }
        download = new Download(disk, size, row);
        return ask(new Request.Bytes(peerSegmentId, 0));
    }

    private Next takeBytes(long peerSegmentId, Decoder in) {
        Download arriving = requireNonNull(download);
        arriving.append(in.bytes());
        if (!arriving.isWhole()) {
            return ask(new Request.Bytes(peerSegmentId, arriving.position()));
        }
        download = null;
        arriving.close();
        long segmentId = nextSegmentId++;
        arriving.keepAs(segmentId);
        try (SegmentReader reader = new SegmentReader()) {
            Segment segment = Segment.onDisk(disk, segmentId);
            List<Run> useful = SegmentCheck.usefulParts(arriving.row().runs(segment, reader), coverage, reader);
            if (!useful.isEmpty()) {
                adopt(segment, useful);
            }
        } catch (DamageException e) {
            disk.delete(Segment.path(segmentId));
            throw new DamageException(
                    "the copy of a peer's " + Segment.path(peerSegmentId) + " is refused: " + e.getMessage());
        }
        return fillNextGaps();
    }

    private void adopt(Segment segment, List<Run> runs) {
        runs.forEach(run -> coverage.fill(run.stretch()));
        requireNonNull(table).add(SegmentRow.of(segment, runs).toChange(segment));
    }

    private Next finish() {
        disk.syncFolder(Segment.FOLDER);
        IncomingTable complete = requireNonNull(table);
        complete.add(mark.withNextSegmentId(nextSegmentId).toChange());
        complete.commit();
        close();
        tables.promoteIncoming();
        return new Done(mark.index());
    }

    private Next ask(Request request) {
        asked = request;
        return new Ask(request.encode());
    }
}
