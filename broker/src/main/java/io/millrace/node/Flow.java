package io.millrace.node;

import io.millrace.message.Body;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when publishers must wait, and wakes them when they need not. Any thread may call. */
final class Flow {
    private static final Logger LOG = LoggerFactory.getLogger(Flow.class);

    private static final long MIN_WINDOW_BYTES = 32 << 10;
    private static final long MAX_WINDOW_BYTES = 1 << 20;
    private static final long MIN_READ_BYTES = 256 << 10;
    private static final long MAX_READ_BYTES = 8 << 20;
    private static final long MIN_POST_BYTES = 16 << 20;
    private static final long MAX_POST_BYTES = 1 << 30;

    /**
     * How far into the disk's reserve a client may publish. A worker's acknowledgements come behind its publishes, so
     * blocking it would stop the very work that frees the disk.
     */
    enum Role {
        PUBLISHER(1),
        CONSUMER(2),
        /** It has lately taken about as much as it has sent. */
        WORKER(4);

        private final int reserveDivisor;

        Role(int reserveDivisor) {
            this.reserveDivisor = reserveDivisor;
        }
    }

    private final Budgets budgets;
    private final long maxQueuedBytes;
    private final AtomicLong queuedBytes = new AtomicLong();
    private final AtomicLong reservedBytes = new AtomicLong();
    private final AtomicLong transactionBytes = new AtomicLong();
    private final AtomicLong outboundBytes = new AtomicLong();
    private final Map<Body, Integer> bodyHolders = new ConcurrentHashMap<>();
    private final AtomicInteger links = new AtomicInteger();
    private final Set<Runnable> waiting = ConcurrentHashMap.newKeySet();
    private volatile long freeDiskBytes = Long.MAX_VALUE;

    Flow(Budgets budgets) {
        this.budgets = budgets;
        this.maxQueuedBytes = Math.min(6L * budgets.batchBytes(), budgets.inboundBytes());
    }

    /** @param isModest it has little queued, and so is not among those who have filled the queue */
    Admission admission(Role role, boolean isModest) {
        if (freeDiskBytes < budgets.diskReserveBytes() / role.reserveDivisor) {
            return Admission.LOW_ON_DISK;
        }
        // A worker may be unable to read the deliveries that raised this alarm until its publish is through.
        if (role != Role.WORKER && isMemoryLow()) {
            return Admission.LOW_ON_MEMORY;
        }
        return queuedBytes.get() > (isModest ? maxQueuedBytes : maxQueuedBytes / 4 * 3)
                ? Admission.BUSY
                : Admission.OPEN;
    }

    long queuedBytes() {
        return queuedBytes.get();
    }

    long maxPostBytes() {
        return Math.max(MIN_POST_BYTES, Math.min(budgets.inboundBytes(), MAX_POST_BYTES));
    }

    boolean isMemoryLow() {
        return outboundBytes.get() > budgets.outboundBytes();
    }

    boolean isDiskLow() {
        return freeDiskBytes < budgets.diskReserveBytes();
    }

    void setFreeDiskBytes(long bytes) {
        boolean wasLow = isDiskLow();
        boolean grew = bytes > freeDiskBytes;
        freeDiskBytes = bytes;
        if (isDiskLow() && !wasLow) {
            LOG.warn(
                    "Publishers are blocked: the disk has {} MiB free, and {} MiB are kept in reserve",
                    bytes >> 20,
                    budgets.diskReserveBytes() >> 20);
        } else if (wasLow && !isDiskLow()) {
            LOG.info("Publishers go on: the disk has {} MiB free", bytes >> 20);
        }
        if (wasLow && grew) {
            wakeAll();
        }
    }

    void addQueued(long bytes) {
        queuedBytes.addAndGet(bytes);
        if (bytes < 0 && admission(Role.WORKER, true) == Admission.OPEN) {
            wakeAll();
        }
    }

    void addOutbound(long bytes) {
        long after = outboundBytes.addAndGet(bytes);
        if (after <= budgets.outboundBytes() && after - bytes > budgets.outboundBytes()) {
            wakeAll();
        }
    }

    /** Counts a body as outbound once, however many deliveries hold it. */
    void holdBody(Body body) {
        if (bodyHolders.merge(body, 1, Integer::sum) == 1) {
            addOutbound(body.size());
        }
    }

    void releaseBody(Body body) {
        if (bodyHolders.computeIfPresent(body, (same, count) -> count == 1 ? null : count - 1) == null) {
            addOutbound(-body.size());
        }
    }

    /** @param urgent the caller cannot wait, and may go up to twice the budget */
    boolean reserve(long bytes, boolean urgent) {
        long others = reservedBytes.getAndAdd(bytes);
        boolean fits = urgent
                ? others + bytes <= 2 * budgets.inboundBytes()
                : others + queuedBytes.get() + bytes <= budgets.inboundBytes()
                        || others + queuedBytes.get() < bytes / 2;
        if (!fits) {
            reservedBytes.addAndGet(-bytes);
        }
        return fits;
    }

    void release(long bytes) {
        reservedBytes.addAndGet(-bytes);
        wakeAll();
    }

    /** Transactions have a budget apart, because one may stay open for long, and nobody should wait for that. */
    boolean addToTransactions(long bytes) {
        boolean fits = transactionBytes.addAndGet(bytes) <= budgets.inboundBytes() || bytes < 0;
        if (!fits) {
            transactionBytes.addAndGet(-bytes);
        }
        return fits;
    }

    void countLinks(int change) {
        links.addAndGet(change);
    }

    /** Windows shrink as clients grow in number, so that together they stay within memory. */
    long windowBytes() {
        long share = budgets.outboundBytes() / 8 / Math.max(1, links.get());
        return Math.max(Math.min(MIN_WINDOW_BYTES, budgets.outboundBytes() / 8), Math.min(share, MAX_WINDOW_BYTES));
    }

    long readBudget() {
        long share = budgets.outboundBytes() / 2 / Math.max(1, links.get());
        return isMemoryLow() ? 0 : Math.max(MIN_READ_BYTES, Math.min(share, MAX_READ_BYTES));
    }

    /** Runs it once, when it is worth asking again. */
    void await(Runnable wake) {
        waiting.add(wake);
    }

    void forget(Runnable wake) {
        waiting.remove(wake);
    }

    private void wakeAll() {
        if (!waiting.isEmpty()) {
            for (Runnable wake : List.copyOf(waiting)) {
                waiting.remove(wake);
                wake.run();
            }
        }
    }
}
