package io.millrace.store.disk;

import java.util.List;

/**
 * The files of one shard, by paths such as {@code journal/1}. Any thread may call. Failures are
 * {@link UncheckedIOException}s.
 */
public interface Disk {
    /** Opens an existing file to read and write. */
    DiskFile open(String path);

    /** Creates or empties a file. Its name is not durable until its folder is synced. */
    DiskFile create(String path);

    /** The names of the files in a folder, sorted. Creates the folder if it is missing. */
    List<String> list(String folder);

    void rename(String from, String to);

    void delete(String path);

    void syncFolder(String folder);

    long freeBytes();

    long totalBytes();

    /** The path as an operator knows it. */
    String describe(String path);
}
