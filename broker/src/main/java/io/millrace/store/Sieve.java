package io.millrace.store;

import io.millrace.message.Message;
import io.millrace.message.Placed;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides what is left of a log's entries when it is compacted. The thread that writes a checkpoint calls it. */
public interface Sieve {
    /**
     * What became of one entry.
     *
     * @param rest null if nothing is left
     * @param effortBytes what it took beyond reading the entry, as the bytes that could be copied in that time
     */
    record Result(@Nullable Message rest, long effortBytes) {}

    Result sift(Placed placed, Supplier<byte[]> body);
}
