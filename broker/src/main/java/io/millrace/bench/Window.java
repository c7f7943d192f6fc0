package io.millrace.bench;

/** When a run starts, when its warm-up ends and when its senders stop, by {@link System#nanoTime}. */
record Window(long startNanos, long warmNanos, long endNanos) {
    static Window startingAt(long nowNanos, Workload workload) {
        long warmNanos = nowNanos + workload.warmUp().toNanos();
        return new Window(nowNanos, warmNanos, warmNanos + workload.duration().toNanos());
    }

    boolean isWarm(long nanos) {
        return nanos - warmNanos >= 0;
    }

    boolean isOver(long nanos) {
        return nanos - endNanos >= 0;
    }
}
