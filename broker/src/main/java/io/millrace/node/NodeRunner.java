package io.millrace.node;

import io.millrace.store.disk.Disk;
import io.millrace.store.disk.LocalDisk;
import io.millrace.store.table.RocksTableFile;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a node its threads and a real folder. */
public final class NodeRunner implements AutoCloseable {
    private final ExecutorService background = Executors.newCachedThreadPool(task -> daemon(task, "millrace-files"));
    private final ExecutorService bodyReads = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> daemon(task, "millrace-reads"),
            new ThreadPoolExecutor.DiscardPolicy());
    private final Thread thread = daemon(this::run, "millrace-engine");
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private final Turns turns = new Turns(TimeSource.SYSTEM);
    private final Node node;

    /** Recovers the shard in this folder, and returns once the node takes clients. */
    public NodeRunner(Path folder, Function<Disk, NodeSettings> settings) {
        Disk disk = new LocalDisk(folder);
        Platform platform = new Platform(
                disk,
                () -> new RocksTableFile(folder.resolve("table")),
                TimeSource.SYSTEM,
                background,
                bodyReads,
                new SecureRandom());
        try {
            this.node = new Node(platform, settings.apply(disk), turns::wake);
        } catch (RuntimeException e) {
            stopExecutors();
            throw e;
        }
        try {
            node.register();
        } catch (RuntimeException e) {
            closeNode();
            throw e;
        }
        thread.start();
    }

    public Node node() {
        return node;
    }

    /**
     * Lets event loops take the node's turns under a light load.
     *
     * @param loopOfCurrentThread gives null on any other thread
     */
    public void borrowFrom(Supplier<@Nullable Executor> loopOfCurrentThread) {
        turns.borrowFrom(loopOfCurrentThread);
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
        stopExecutors();
        node.close();
    }

    /** Never by interrupting, which would close a file under whoever uses it. */
    private void stopExecutors() {
        background.shutdown();
        bodyReads.shutdown();
        try {
            background.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
            bodyReads.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
