package io.millrace.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A Kafka topic. A batch goes to one partition with {@code acks=all}, and the receivers share the partitions out. */
final class KafkaTarget implements Target {
    private static final int MAX_REPLICAS = 3;
    private static final int RECORD_OVERHEAD_BYTES = 16;
    private static final int MAX_BATCH_BYTES = 1_000_000;
    private static final Duration POLL = Duration.ofMillis(100);

    private final String servers;
    private final QueueName topic;
    private final Workload workload;
    private final Consumer<String> notices;
    private final Pollers receivers = new Pollers();
    private final List<KafkaProducer<byte[], byte[]>> producers = new CopyOnWriteArrayList<>();
    private volatile Consumer<BenchException> onFailure = failure -> {};
    private volatile int partitions;
    private boolean mustRemoveTopic;
    private boolean closed;

    KafkaTarget(List<KafkaEndpoint> endpoints, QueueName topic, Workload workload, Consumer<String> notices) {
        this.servers = endpoints.stream().map(KafkaEndpoint::toString).collect(Collectors.joining(","));
        this.topic = topic;
        this.workload = workload;
        this.notices = notices;
    }

    @Override
    public synchronized void open(Consumer<BenchException> onFailure) {
        this.onFailure = onFailure;
        try {
            partitions = administer(this::declare);
        } catch (ExecutionException | TimeoutException | KafkaException e) {
            throw failure("cannot create topic " + topic + " on", e);
        }
    }

    @Override
    public Producer connectSender(int index) {
        long batchBytes = (long) workload.batch().max() * (workload.messageBytes() + RECORD_OVERHEAD_BYTES) + 1024;
        // With a long linger, only the flush sends a batch.
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                servers,
                "acks",
                "all",
                "linger.ms",
                1000,
                "batch.size",
                (int) Math.min(batchBytes, MAX_BATCH_BYTES),
                "max.request.size",
                Math.max(MAX_BATCH_BYTES, workload.messageBytes()) + 1024);
        var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        producers.add(producer);
        var turn = new AtomicInteger(index);
        return batch -> send(producer, Math.floorMod(turn.getAndIncrement(), partitions), batch);
    }

    @Override
    public void connectReceiver(int index, Predicate<byte[]> accept) {
        List<TopicPartition> share = IntStream.range(0, partitions)
                .filter(partition -> partition % workload.receivers() == index)
                .mapToObj(partition -> new TopicPartition(topic.text(), partition))
                .toList();
        if (share.isEmpty()) {
            throw new BenchException("topic " + topic + " has " + partitions + " partitions, too few for "
                    + workload.receivers() + " receivers");
        }
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", servers, "max.poll.records", 10_000, "fetch.max.wait.ms", (int) POLL.toMillis());
        var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        try {
            consumer.assign(share);
            consumer.endOffsets(share, workload.timeout()).forEach(consumer::seek);
        } catch (KafkaException e) {
            consumer.close();
            throw failure("cannot receive from", e);
        }
        receivers.start(new Receiver(consumer, accept), onFailure);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        onFailure.accept(BenchException.stopped());
        producers.forEach(producer -> producer.close(Duration.ZERO));
        receivers.stop();
        try {
            if (mustRemoveTopic) {
                administer(admin ->
                        await(admin.deleteTopics(List.of(topic.text())).all().thenApply(done -> 0)));
            }
        } catch (ExecutionException | TimeoutException | KafkaException | BenchException e) {
            notices.accept("Could not remove the topic " + topic + ".");
        }
    }

    /** Returns the number of partitions. */
    private int declare(Admin admin) throws ExecutionException, TimeoutException, InterruptedException {
        short replicas = (short)
                Math.min(MAX_REPLICAS, await(admin.describeCluster().nodes()).size());
        try {
            await(admin.createTopics(List.of(new NewTopic(topic.text(), workload.receivers(), replicas)))
                    .all());
            mustRemoveTopic = topic.temporary();
            return workload.receivers();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
            return await(admin.describeTopics(List.of(topic.text())).allTopicNames())
                    .values()
                    .iterator()
                    .next()
                    .partitions()
                    .size();
        }
    }

    private BitSet send(KafkaProducer<byte[], byte[]> producer, int partition, List<byte[]> batch)
            throws InterruptedException {
        try {
            List<Future<RecordMetadata>> answers = new ArrayList<>(batch.size());
            for (byte[] body : batch) {
                answers.add(producer.send(new ProducerRecord<>(topic.text(), partition, null, body)));
            }
            producer.flush();
            for (Future<RecordMetadata> answer : answers) {
                answer.get();
            }
            return new BitSet();
        } catch (ExecutionException | KafkaException | IllegalStateException e) {
            throw failure("cannot send to", e);
        }
    }

    private int administer(AdminJob job) throws ExecutionException, TimeoutException {
        Admin admin = Admin.create(Map.of("bootstrap.servers", servers));
        try {
            return job.run(admin);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw BenchException.stopped();
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private <T> T await(Future<T> answer) throws ExecutionException, TimeoutException, InterruptedException {
        return answer.get(workload.timeout().toNanos(), TimeUnit.NANOSECONDS);
    }

    private BenchException failure(String doing, Exception problem) {
        return BenchException.of(doing + " " + servers, problem);
    }

    private interface AdminJob {
        int run(Admin admin) throws ExecutionException, TimeoutException, InterruptedException;
    }

    private record Receiver(KafkaConsumer<byte[], byte[]> consumer, Predicate<byte[]> accept)
            implements Pollers.Poller {
        @Override
        public void poll() {
            for (ConsumerRecord<byte[], byte[]> received : consumer.poll(POLL)) {
                if (!accept.test(Objects.requireNonNullElse(received.value(), new byte[0]))) {
                    return;
                }
            }
        }

        @Override
        public void close() {
            consumer.close();
        }
    }
}
