package io.millrace.node;

import io.millrace.journal.Journal;
import io.millrace.store.disk.Disk;
import io.millrace.store.table.TableFolder;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * All that a node takes from the machine, and that the simulator fakes.
 *
 * @param background writes checkpoints, copies them, and prepares and deletes files, in any order
 * @param bodyReads reads large bodies for deliveries, and recent parts of streams, one task at a time and in order
 * @param oldReads reads old parts of streams, so that no live reader waits behind those
 */
public record Platform(
        Disk disk,
        TableFolder tables,
        Journal.Opener journal,
        TimeSource time,
        Executor background,
        Executor bodyReads,
        Executor oldReads,
        RandomGenerator random) {}
