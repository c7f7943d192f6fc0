package io.millrace.journal;

import io.millrace.store.disk.Disk;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * Where a journal is kept, and what it takes to keep it.
 *
 * @param background prepares and deletes files
 */
public record JournalFolder(Disk disk, Journal.Sizes sizes, Executor background, RandomGenerator random) {}
