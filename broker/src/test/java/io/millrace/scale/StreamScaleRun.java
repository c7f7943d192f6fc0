package io.millrace.scale;

import static io.millrace.scale.ScaleRun.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Measures streams at scale, in a small heap. It takes minutes, and is no part of the build. */
public final class StreamScaleRun {
    private static final double SCALE = Double.parseDouble(System.getProperty("scale", "1"));
    private static final int RECORD_BYTES = 1_000;
    private static final int PARTITIONS = 4;
    private static final int ROUNDS = 3;
    private static final int FIFTH = scaled(2_000_000);
    private static final int PASSING = scaled(1_000_000);
    private static final Duration POLL = Duration.ofMillis(100);

    /** In records a second. */
    private record Rates(double produced, double tailed) {}

    private final MeasuredServer server;

    private StreamScaleRun(MeasuredServer server) {
        this.server = server;
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("org.slf4j.simpleLogger.log.org.apache.kafka", "error");
        for (String name : arguments) {
            try (MeasuredServer server = new MeasuredServer(Path.of("broker", "target"), 256)) {
                StreamScaleRun run = new StreamScaleRun(server);
                switch (name) {
                    case "topic" -> run.topic();
                    case "partitions" -> run.partitions(Integer.getInteger("partitions", 10_000));
                    case "compaction" -> run.compaction();
                    default -> throw new IllegalArgumentException("the runs are topic, partitions and compaction");
                }
            }
        }
        System.exit(0);
    }

    private void topic() throws Exception {
        create("full", PARTITIONS, Map.of());
        passThroughAnEmptyTopic("warm-up");
        List<Rates> withNothingStored = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            withNothingStored.add(passThroughAnEmptyTopic("first" + round));
        }
        fill("full", PARTITIONS, FIFTH);
        // By turns, so that a change in the machine's speed shows in both.
        List<Rates> inFull = new ArrayList<>();
        List<Rates> inEmpty = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            inFull.add(passThrough("full"));
            inEmpty.add(passThroughAnEmptyTopic("empty" + round));
        }
        reportMedians("with nothing stored", withNothingStored);
        reportMedians("in the full topic", inFull);
        reportMedians("in an empty topic beside it", inEmpty);

        report("p99 of live records", liveLatencyMillis("full"), "ms");
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Double> replay = CompletableFuture.supplyAsync(() -> replay("full", done));
        report("p99 of live records beside a reader of old ones", liveLatencyMillis("full"), "ms");
        done.set(true);
        report("that reader", replay.join(), "records/s");

        reportHeapAndRestart();
        report("reading all", consume(reader("full", PARTITIONS, true), 5 * FIFTH + ROUNDS * PASSING), "records/s");
    }

    private void partitions(int count) throws Exception {
        // The client spends far longer on a record than it does with few partitions.
        int fifth = FIFTH / 5;
        create("wide", count, Map.of());
        fill("wide", count, fifth);
        // The restart has a journal to replay.
        produce("wide", count, count);
        reportHeapAndRestart();
        report("reading all", consume(reader("wide", count, true), 5 * fifth + count), "records/s");

        long startNanos = System.nanoTime();
        delete("wide");
        report("deleting the topic", (System.nanoTime() - startNanos) / 1e6, "ms");
        Thread.sleep(15_000);
        report("data folder 15 s later", (double) server.dataMebibytes(), "MiB");
        create("next", count, Map.of());
        report("writing to as many new partitions", produce("next", count, fifth / 2), "records/s");
    }

    private void compaction() throws Exception {
        int keys = scaled(2_000_000);
        create("keyed", PARTITIONS, Map.of("cleanup.policy", "compact", "max.compaction.lag.ms", "1000"));
        // Zeros, so that a batch inflates to many times its size.
        try (KafkaProducer<byte[], byte[]> producer =
                producer(Map.of("compression.type", "zstd", "batch.size", 500_000))) {
            SplittableRandom random = new SplittableRandom(1);
            for (int number = 0; number < 5 * keys; number++) {
                int key = number < keys ? number : random.nextInt(keys);
                var unused = producer.send(new ProducerRecord<>(
                        "keyed", ByteBuffer.allocate(4).putInt(key).array(), new byte[100]));
            }
        }
        long startNanos = System.nanoTime();
        for (long left = count("keyed"); left != keys; left = count("keyed")) {
            if (left < keys) {
                throw new IllegalStateException("only " + left + " of " + keys + " keys are left");
            }
            Thread.sleep(2_000);
        }
        report("one record left for each key, after the last write", (System.nanoTime() - startNanos) / 1e9, "s");
        reportHeapAndRestart();
    }

    private void fill(String topic, int partitions, int fifth) throws Exception {
        for (int fifths = 1; fifths <= 5; fifths++) {
            report("writing fifth " + fifths, produce(topic, partitions, fifth), "records/s");
            report("heap in use after it", server.settledHeapMebibytes(), "MiB");
        }
        report("data folder", (double) server.dataMebibytes(), "MiB");
    }

    private static void reportMedians(String where, List<Rates> rounds) {
        report("produced " + where, median(rounds.stream().mapToDouble(Rates::produced)), "records/s");
        report("tailed " + where, median(rounds.stream().mapToDouble(Rates::tailed)), "records/s");
    }

    private static double median(DoubleStream rates) {
        return rates.sorted().toArray()[ROUNDS / 2];
    }

    private void reportHeapAndRestart() throws Exception {
        report("largest heap after a collection", server.largestLogged("Pause .*->(\\d+)M"), "MiB");
        report("longest pause of the engine by a checkpoint", server.largestLogged("at most (\\d+) us") / 1000, "ms");
        report("ready after kill -9", server.killAndRestart(), "s");
    }

    private Rates passThroughAnEmptyTopic(String topic) throws Exception {
        create(topic, PARTITIONS, Map.of());
        Rates rates = passThrough(topic);
        delete(topic);
        return rates;
    }

    private Rates passThrough(String topic) throws Exception {
        KafkaConsumer<byte[], byte[]> tail = reader(topic, PARTITIONS, false);
        CompletableFuture<Double> rate = CompletableFuture.supplyAsync(() -> consume(tail, PASSING));
        return new Rates(produce(topic, PARTITIONS, PASSING), rate.join());
    }

    /** From when a record is due to be sent until it is read, at a thousand a second. */
    private double liveLatencyMillis(String topic) throws Exception {
        long[] nanos = new long[10_000];
        try (KafkaConsumer<byte[], byte[]> tail = reader(topic, PARTITIONS, false);
                KafkaProducer<byte[], byte[]> producer = producer(Map.of("linger.ms", 0))) {
            producer.partitionsFor(topic);
            Thread sender = new Thread(() -> {
                long dueNanos = System.nanoTime();
                for (int number = 0; number < nanos.length; number++, dueNanos += 1_000_000) {
                    LockSupport.parkNanos(dueNanos - System.nanoTime());
                    var unused = producer.send(new ProducerRecord<>(
                            topic,
                            ByteBuffer.allocate(RECORD_BYTES).putLong(dueNanos).array()));
                }
            });
            sender.start();
            for (int seen = 0; seen < nanos.length; ) {
                for (ConsumerRecord<byte[], byte[]> record : tail.poll(POLL)) {
                    nanos[seen++] =
                            System.nanoTime() - ByteBuffer.wrap(record.value()).getLong();
                }
            }
            sender.join();
        }
        Arrays.sort(nanos);
        return nanos[nanos.length / 100 * 99] / 1e6;
    }

    private double replay(String topic, AtomicBoolean done) {
        try (KafkaConsumer<byte[], byte[]> consumer = reader(topic, PARTITIONS, true)) {
            long startNanos = System.nanoTime();
            long seen = 0;
            for (long sinceStart = 0; !done.get(); ) {
                int count = consumer.poll(POLL).count();
                seen += count;
                sinceStart += count;
                if (sinceStart > scaled(9_000_000)) {
                    consumer.seekToBeginning(consumer.assignment());
                    sinceStart = 0;
                }
            }
            return seen * 1e9 / (System.nanoTime() - startNanos);
        }
    }

    private double produce(String topic, int partitions, int count) throws Exception {
        AtomicReference<Exception> failure = new AtomicReference<>();
        byte[] value = new byte[RECORD_BYTES];
        long startNanos = System.nanoTime();
        try (KafkaProducer<byte[], byte[]> producer =
                producer(Map.of("batch.size", partitions > 100 ? 2_200 : 65_536))) {
            for (int number = 0; number < count; number++) {
                var unused = producer.send(
                        new ProducerRecord<>(topic, number % partitions, null, value),
                        (written, exception) -> failure.compareAndSet(null, exception));
            }
        }
        if (failure.get() != null) {
            throw failure.get();
        }
        return count * 1e9 / (System.nanoTime() - startNanos);
    }

    /** Closes the consumer, and fails if an offset is skipped or repeated. */
    private static double consume(KafkaConsumer<byte[], byte[]> consumer, int count) {
        try (consumer) {
            Map<Integer, Long> last = new HashMap<>();
            long startNanos = System.nanoTime();
            for (int seen = 0; seen < count; ) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    Long before = last.put(record.partition(), record.offset());
                    if (before != null && before + 1 != record.offset()) {
                        throw new IllegalStateException("offset " + record.offset() + " came after " + before);
                    }
                    seen++;
                }
            }
            return count * 1e9 / (System.nanoTime() - startNanos);
        }
    }

    private long count(String topic) {
        try (KafkaConsumer<byte[], byte[]> consumer = reader(topic, PARTITIONS, true)) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            long seen = 0;
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                seen += consumer.poll(POLL).count();
            }
            return seen;
        }
    }

    private void create(String topic, int partitions, Map<String, String> configs) throws Exception {
        try (Admin admin = Admin.create(config(Map.of()))) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(configs)))
                    .all()
                    .get();
        }
    }

    private void delete(String topic) throws Exception {
        try (Admin admin = Admin.create(config(Map.of()))) {
            admin.deleteTopics(List.of(topic)).all().get();
        }
    }

    private KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(config(settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    private KafkaConsumer<byte[], byte[]> reader(String topic, int partitions, boolean fromStart) {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                config(Map.of("auto.offset.reset", fromStart ? "earliest" : "latest", "max.poll.records", 50_000)),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.assign(IntStream.range(0, partitions)
                .mapToObj(index -> new TopicPartition(topic, index))
                .toList());
        if (!fromStart) {
            consumer.assignment().forEach(consumer::position);
        }
        return consumer;
    }

    private Map<String, Object> config(Map<String, Object> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        try {
            config.put("bootstrap.servers", server.kafkaAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return config;
    }

    private static int scaled(int count) {
        return (int) (count * SCALE);
    }
}
