package io.millrace.node;

import io.millrace.store.disk.Disk;
import io.millrace.store.table.TableFile;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * All that a node takes from the machine, and that the simulator fakes.
 *
 * @param background writes checkpoints and prepares and deletes files, in any order
 * @param bodyReads reads large bodies for deliveries, one task at a time and in order
 */
public record Platform(
        Disk disk,
        Supplier<TableFile> table,
        TimeSource time,
        Executor background,
        Executor bodyReads,
        RandomGenerator random) {}
