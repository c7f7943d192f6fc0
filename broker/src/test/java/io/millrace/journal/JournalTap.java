package io.millrace.journal;

import io.millrace.sim.FakeDisk;
import io.millrace.store.disk.DiskFile;
import io.millrace.store.disk.FileHeader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Follows the batches that have really reached a fake disk, without the help of recovery. */
public final class JournalTap {
    /** Where a batch lies, with its header. */
    public record Place(String path, long from, long to) {
        public boolean covers(String file, long position) {
            return path.equals(file) && position >= from && position < to;
        }
    }

    private final FakeDisk disk;
    private final List<Place> places = new ArrayList<>();

    public JournalTap(FakeDisk disk) {
        this.disk = disk;
    }

    /** The content of the next batch, or null while it is not durable. */
    public ByteBuffer next() {
        List<String> paths = disk.listDurable(JournalFile.FOLDER);
        ByteBuffer content = null;
        if (!places.isEmpty() && paths.contains(last().path())) {
            content = read(last().path(), last().from() + BatchHeader.footprint(lastLength()));
        }
        for (int i = 0; content == null && i < paths.size(); i++) {
            if (paths.get(i).endsWith(JournalFile.SUFFIX)) {
                content = read(paths.get(i), JournalFile.FIRST_BATCH_POSITION);
            }
        }
        return content;
    }

    public Place last() {
        return places.get(places.size() - 1);
    }

    /** Looks for the last batch's index again. */
    public void rewind() {
        places.remove(places.size() - 1);
    }

    private int lastLength() {
        return (int) (last().to() - last().from() - BatchHeader.BYTES);
    }

    private ByteBuffer read(String path, long position) {
        DiskFile file = disk.openDurable(path);
        long salt = read(file, 0, FileHeader.BYTES).getLong(8);
        BatchHeader header = BatchHeader.read(read(file, position, BatchHeader.BYTES), 0, salt);
        if (header == null || header.index() != places.size() + 1) {
            return null;
        }
        ByteBuffer content = read(file, position + BatchHeader.BYTES, header.length());
        if (content.remaining() < header.length() || BatchHeader.checksumOf(content) != header.contentChecksum()) {
            return null;
        }
        places.add(new Place(path, position, position + BatchHeader.BYTES + header.length()));
        return content;
    }

    private static ByteBuffer read(DiskFile file, long position, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        file.read(position, bytes);
        return bytes.flip();
    }
}
