package io.millrace.store.activity;

import io.millrace.store.disk.DamageException;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.FileHeader;
import io.millrace.store.disk.Findings;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads every record of the activity log that a trace could use. */
public final class ActivityCheck {
    private ActivityCheck() {}

    public static void run(Disk disk, long checkpointIndex, Findings findings) {
        List<Long> numbers = ClosedFile.numbersOn(disk);
        for (long number : numbers) {
            findings.check(() -> {
                try (Frames frames = ClosedFile.open(disk, number)) {
                    if (number < numbers.get(numbers.size() - 1) || hasIndex(disk, number)) {
                        ClosedFile.verify(frames);
                    } else {
                        checkOpenFile(frames, checkpointIndex);
                    }
                    findings.onRead(frames.file().size());
                }
            });
        }
    }

    private static boolean hasIndex(Disk disk, long number) {
        try {
            ClosedFile.read(disk, number);
            return true;
        } catch (DamageException stillOpen) {
            return false;
        }
    }

    /** Only the pages up to the checkpoint were synced. Later ones may be torn, and replay writes them again. */
    private static void checkOpenFile(Frames frames, long checkpointIndex) {
        long position = FileHeader.BYTES;
        long index = checkpointIndex;
        while (position < frames.file().size()) {
            ByteBuffer content;
            try {
                content = frames.read(position);
            } catch (DamageException e) {
                if (index < checkpointIndex || precedesSyncedPage(frames, position, checkpointIndex)) {
                    throw e;
                }
                return;
            }
            if (!content.hasRemaining()) {
                return; // Its index was being written.
            }
            position += Frames.OVERHEAD_BYTES + content.remaining();
            index = Page.decode(content).index();
        }
    }

    private static boolean precedesSyncedPage(Frames frames, long position, long checkpointIndex) {
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
        frames.file().read(position, length);
        try {
            ByteBuffer next = frames.read(position + Frames.OVERHEAD_BYTES + length.getInt(0));
            return next.hasRemaining() && Page.decode(next).index() <= checkpointIndex;
        } catch (DamageException e) {
            return false;
        }
    }
}
