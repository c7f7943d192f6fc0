package io.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A broker in memory, which delivers each message before it answers, unless told to mistreat it. */
final class FakeTarget implements Target {
    enum Fate {
        DELIVER,
        NACK,
        LOSE,
        DUPLICATE,
        REPLACE,
        STALL,
        DISCONNECT
    }

    final AtomicLong sent = new AtomicLong();
    final AtomicLong acknowledged = new AtomicLong();
    final Set<Integer> batchSizes = ConcurrentHashMap.newKeySet();
    private final List<Predicate<byte[]>> receivers = new CopyOnWriteArrayList<>();
    private final Fate firstMessage;
    private Consumer<BenchException> onFailure;

    FakeTarget(Fate firstMessage) {
        this.firstMessage = firstMessage;
    }

    @Override
    public void open(Consumer<BenchException> onFailure) {
        this.onFailure = onFailure;
    }

    @Override
    public Producer connectSender(int index) {
        return this::send;
    }

    @Override
    public void connectReceiver(int index, Predicate<byte[]> accept) {
        receivers.add(accept);
    }

    @Override
    public void close() {}

    private BitSet send(List<byte[]> batch) throws InterruptedException {
        batchSizes.add(batch.size());
        var nacked = new BitSet();
        for (int i = 0; i < batch.size(); i++) {
            byte[] body = batch.get(i);
            switch (sent.getAndIncrement() == 0 ? firstMessage : Fate.DELIVER) {
                case DELIVER -> deliver(body);
                case NACK -> nacked.set(i);
                case LOSE -> {}
                case DUPLICATE -> {
                    deliver(body);
                    deliver(body);
                }
                case REPLACE -> deliver("someone else's".getBytes(UTF_8));
                case STALL -> new CountDownLatch(1).await();
                case DISCONNECT -> onFailure.accept(new BenchException("cut off"));
            }
        }
        return nacked;
    }

    private void deliver(byte[] body) {
        if (receivers.get(ThreadLocalRandom.current().nextInt(receivers.size())).test(body)) {
            acknowledged.incrementAndGet();
        }
    }
}
