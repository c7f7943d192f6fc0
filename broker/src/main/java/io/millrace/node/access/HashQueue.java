package io.millrace.node.access;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Runs slow hashes on one thread, so that they leave the other cores to messages. Addresses take turns, and one that guesses
 * passwords holds up only itself.
 */
public final class HashQueue {
    private static final int MAX_PER_ADDRESS = 100;
    private static final int MAX_WAITING = 10_000;

    /** Its thread lives only while there is work, so nothing has to stop it. */
    private final Executor thread = new ThreadPoolExecutor(
            0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new DefaultThreadFactory("millrace-login", true));

    // Guarded by this. The first address is next.
    private final Map<String, ArrayDeque<Runnable>> byAddress = new LinkedHashMap<>();
    private int waiting;

    public synchronized boolean isFullFor(String address) {
        ArrayDeque<Runnable> own = byAddress.get(address);
        return own != null && own.size() >= MAX_PER_ADDRESS;
    }

    /** The future fails with a refusal if too many are waiting. */
    public synchronized <T> CompletableFuture<T> submit(String address, Supplier<T> work) {
        if (waiting >= MAX_WAITING || isFullFor(address)) {
            return failedFuture(busy());
        }
        waiting++;
        CompletableFuture<T> result = CompletableFuture.supplyAsync(
                work, byAddress.computeIfAbsent(address, absent -> new ArrayDeque<>())::add);
        thread.execute(() -> next().run());
        return result;
    }

    public static RefusedException busy() {
        return Refusal.Reason.RESOURCE_LOCKED.because("too many logins are waiting; try again later");
    }

    private synchronized Runnable next() {
        String address = byAddress.keySet().iterator().next();
        ArrayDeque<Runnable> own = requireNonNull(byAddress.remove(address));
        Runnable first = own.remove();
        if (!own.isEmpty()) {
            byAddress.put(address, own);
        }
        waiting--;
        return first;
    }
}
