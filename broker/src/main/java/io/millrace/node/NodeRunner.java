package io.millrace.node;

import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.LocalJournal;
import io.millrace.journal.MemberFolder;
import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.raft.RaftJournal;
import io.millrace.store.Store;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.LocalDisk;
import io.millrace.store.table.RocksTableFolder;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a node its threads and a real folder. */
public final class NodeRunner implements AutoCloseable {
    private final ExecutorService background = Executors.newCachedThreadPool(task -> daemon(task, "millrace-files"));

    /** Apart, because the journal is still at work while the rest is closed. */
    private final ExecutorService journalFiles = Executors.newCachedThreadPool(task -> daemon(task, "millrace-files"));

    private final ExecutorService bodyReads = singleThread("millrace-reads");
    private final ExecutorService oldReads = singleThread("millrace-old-reads");
    private final Thread thread = daemon(this::run, "millrace-engine");
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private final Turns turns;
    private final MovableClock clock = new MovableClock();
    private final Node node;
    private final ClusterControl control;

    /**
     * Opens the shard in this folder, and starts to recover it.
     *
     * @param cluster null for a lone node
     * @param express whether a lone node confirms before it syncs
     */
    public NodeRunner(
            Path folder, Function<Disk, NodeSettings> settingsFor, @Nullable MeshSettings cluster, boolean express) {
        // A long turn means a slow disk on a lone node. In a cluster it is only work, which another thread would do no
        // faster.
        this.turns = new Turns(TimeSource.SYSTEM, TimeUnit.MILLISECONDS.toNanos(cluster == null ? 1 : 4));
        Disk disk = new LocalDisk(folder);
        NodeSettings settings = settingsFor.apply(disk);
        SecureRandom random = new SecureRandom();
        AtomicReference<@Nullable RaftJournal> replicated = new AtomicReference<>();
        Journal.Opener journal = (checkpointIndex, sizes, listener) -> {
            JournalFolder files = new JournalFolder(disk, sizes, journalFiles, random);
            if (cluster == null) {
                return express
                        ? LocalJournal.express(files, settings.nodeId(), checkpointIndex, listener::onFailure)
                        : new LocalJournal(files, settings.nodeId(), checkpointIndex);
            }
            RaftJournal opened = new RaftJournal(files, cluster, checkpointIndex, listener);
            replicated.set(opened);
            return opened;
        };
        Platform platform = new Platform(
                disk, new RocksTableFolder(folder), journal, clock, background, bodyReads, oldReads, random);
        try {
            this.node = new Node(platform, settings, turns::wake);
        } catch (RuntimeException e) {
            stop(background, bodyReads, oldReads, journalFiles);
            throw e;
        }
        this.control = new Overview(settings.nodeId(), node, replicated.get());
        thread.start();
    }

    /** Makes a member's folder a lone node's, for when the rest of its cluster is gone for good. */
    public static void detach(Path folder) {
        Disk disk = new LocalDisk(folder);
        Budgets budgets = Budgets.forMachine(Runtime.getRuntime().maxMemory(), disk.totalBytes(), 0);
        try (Store store = new Store(disk, new RocksTableFolder(folder).open(), budgets.store())) {
            MemberFolder.detach(
                    new JournalFolder(disk, budgets.journal(), Runnable::run, new SecureRandom()),
                    store.checkpointIndex());
        }
    }

    public ClusterControl control() {
        return control;
    }

    /** Completes when the node first takes clients, or when it has ended without. */
    public CompletableFuture<?> readyOrEnded() {
        return CompletableFuture.anyOf(node.ready(), ended);
    }

    public Node node() {
        return node;
    }

    /**
     * Lets event loops take the node's turns under a light load.
     *
     * @param loopOfCurrentThread gives null on any other thread
     */
    public void borrowFrom(Supplier<@Nullable ScheduledExecutorService> loopOfCurrentThread) {
        turns.borrowFrom(loopOfCurrentThread);
    }

    /** Lets that much time pass on a lone node, and returns when all that fell due is done. */
    public void advanceClock(Duration span) {
        clock.advance(span.toMillis(), () -> {
            CompletableFuture<Long> untilDue = node.untilDueMillis();
            CompletableFuture.anyOf(untilDue, ended).join();
            if (!untilDue.isDone()) {
                throw new IllegalStateException("the broker has stopped");
            }
            return untilDue.join();
        });
    }

    /** Completes when the node has stopped and closed its files, with the failure if that was the cause. */
    public CompletableFuture<@Nullable Void> ended() {
        return ended;
    }

    /** Stops after a last checkpoint. */
    @Override
    public void close() {
        node.beginStop();
        ended.exceptionally(reportedByEnded -> null).join();
    }

    private void run() {
        try {
            try {
                turns.run(node);
            } finally {
                closeNode();
            }
            ended.complete(null);
        } catch (RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
    }

    private void closeNode() {
        stop(background, bodyReads, oldReads);
        try {
            node.close();
        } finally {
            stop(journalFiles);
        }
    }

    /** Never by interrupting, which would close a file under whoever uses it. */
    private static void stop(ExecutorService... executors) {
        try {
            for (ExecutorService executor : executors) {
                executor.shutdown();
                executor.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** It drops the tasks that come once it is stopped. */
    private static ExecutorService singleThread(String name) {
        return new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> daemon(task, name),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
