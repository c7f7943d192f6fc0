package io.millrace.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.admin.Json;
import io.millrace.admin.TraceReport;
import io.millrace.message.Fields;
import io.millrace.message.Labels;
import io.millrace.message.Neutral;
import io.millrace.server.TestServer;
import io.millrace.store.activity.ActivityFiles;
import io.millrace.store.activity.ActivityLimits;
import io.millrace.store.activity.Event;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Place;
import io.millrace.store.activity.Recorder;
import io.millrace.store.activity.Spot;
import io.millrace.store.disk.LocalDisk;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times traces among many messages: {@code TraceScaleRun [MESSAGES]}, 50 million by default.
 *
 * <p>The broker's own recorder writes the activity log, with the events that a busy engine gives it; no journal or client takes part.
 * A server then starts on that folder, and is asked over HTTP.
 */
public final class TraceScaleRun {
    private static final long USUAL_MESSAGES = 50_000_000;
    private static final int QUEUES = 10;
    private static final int PER_BATCH = 20;

    /** A message is acknowledged this many batches after its delivery, so that its story spans pages. */
    private static final int BATCHES_IN_FLIGHT = 200;

    private static final int POISON_EVERY = 1_000;
    private static final int SAMPLES = 40;
    private static final long LIMIT_MILLIS = 1_000;
    private static final String WORKER = "billing on AMQP 10.0.0.9:40112";

    private final long batches;
    private final Place dead = new Place(1_000_000, "/", "dead", Place.QUEUE);
    private final List<Place> queues = IntStream.range(0, QUEUES)
            .mapToObj(i -> new Place(1_000_001L + i, "/", "orders-" + i, Place.QUEUE))
            .toList();
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private long slowestMillis;

    private TraceScaleRun(long messages) {
        this.batches = messages / PER_BATCH;
    }

    public static void main(String[] arguments) throws Exception {
        TraceScaleRun run = new TraceScaleRun(arguments.length == 0 ? USUAL_MESSAGES : Long.parseLong(arguments[0]));
        Path data = Files.createTempDirectory("millrace-scale-");
        try {
            run.write(Files.createDirectories(data.resolve("shards/0")));
            try (TestServer server = new TestServer(data, "activity.max-size=64GiB")) {
                run.measure(server.httpUrl());
            }
        } finally {
            try (Stream<Path> files = Files.walk(data)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
        if (run.slowestMillis >= LIMIT_MILLIS) {
            throw new AssertionError("a trace took " + run.slowestMillis + " ms");
        }
    }

    private void write(Path shard) throws IOException {
        long startNanos = System.nanoTime();
        long firstMillis = System.currentTimeMillis() - batches - BATCHES_IN_FLIGHT;
        try (ActivityFiles files = new ActivityFiles(
                new LocalDisk(shard),
                new ActivityLimits(64L << 30, Duration.ofDays(7).toMillis()),
                0)) {
            Recorder recorder = new Recorder(files, Runnable::run);
            for (long batch = 0; batch < batches + BATCHES_IN_FLIGHT; batch++) {
                // All count as before the first checkpoint, or the server would cut them off for its journal to replay.
                recorder.beginBatch(0, firstMillis + batch);
                for (long number = batch * PER_BATCH; number < (batch + 1) * PER_BATCH; number++) {
                    if (batch < batches) {
                        arrive(recorder, number);
                    }
                    if (batch >= BATCHES_IN_FLIGHT) {
                        leave(recorder, number - BATCHES_IN_FLIGHT * PER_BATCH);
                    }
                }
            }
            recorder.flush();
            files.sync();
        }
        try (Stream<Path> files = Files.list(shard.resolve("activity"))) {
            long bytes = files.mapToLong(file -> file.toFile().length()).sum();
            System.out.printf(
                    Locale.ROOT,
                    "%,d messages: %,d MiB, written in %.0f s%n",
                    batches * PER_BATCH,
                    bytes >> 20,
                    (System.nanoTime() - startNanos) / 1e9);
        }
    }

    private void arrive(Recorder recorder, long number) {
        Spot spot = spot(number);
        recorder.add(new Event(
                recorder.timeMillis(),
                Happening.PUBLISHED,
                "/",
                "shop on AMQP 10.0.0.5:51234",
                "through exchange 'shop' with key 'order.placed'",
                List.of(spot),
                1,
                null,
                labels(number)));
        saw(recorder, Happening.DELIVERED, spot, WORKER);
    }

    private void leave(Recorder recorder, long number) {
        boolean isPoison = number % POISON_EVERY == 0;
        saw(recorder, isPoison ? Happening.REJECTED : Happening.ACKNOWLEDGED, spot(number), "");
        if (isPoison) {
            recorder.add(new Event(
                    recorder.timeMillis(),
                    Happening.DEAD_LETTERED,
                    "/",
                    "",
                    "",
                    List.of(new Spot(dead, number / POISON_EVERY)),
                    1,
                    spot(number),
                    labels(number)));
        }
    }

    private static void saw(Recorder recorder, Happening what, Spot spot, String actor) {
        recorder.add(new Event(recorder.timeMillis(), what, "/", actor, "", List.of(spot), 1, null, Labels.NONE));
    }

    private Spot spot(long number) {
        return new Spot(queues.get((int) (number % QUEUES)), number / QUEUES);
    }

    private static Labels labels(long number) {
        return Labels.of(new Neutral("order-" + number, null, null, null, -1, Fields.EMPTY), List.of());
    }

    private void measure(String url) throws Exception {
        long messages = batches * PER_BATCH;
        get(url + "/api/whoami");
        time("the first trace", url, 1, 3, sample -> "id=order-17");
        time(
                "by id",
                url,
                SAMPLES,
                3,
                sample -> "id=order-" + (messages / SAMPLES * sample / POISON_EVERY * POISON_EVERY + 1));
        time(
                "a dead letter",
                url,
                SAMPLES,
                4,
                sample -> "id=order-" + messages / SAMPLES * sample / POISON_EVERY * POISON_EVERY);
        time("by offset", url, SAMPLES, 3, sample -> "queue=orders-3&offset=" + messages / QUEUES / SAMPLES * sample);
        time("an id that is not there", url, SAMPLES, 0, sample -> "id=never-" + sample);
    }

    private void time(String kind, String url, int samples, int events, IntFunction<String> query) throws Exception {
        long[] millis = new long[samples];
        for (int sample = 0; sample < samples; sample++) {
            long startNanos = System.nanoTime();
            byte[] answer = get(url + "/api/trace?" + query.apply(sample));
            millis[sample] = (System.nanoTime() - startNanos) / 1_000_000;
            TraceReport report = Json.read(answer, TraceReport.class).orElseThrow();
            assertThat(report.problems()).isEmpty();
            assertThat(report.messages().stream().flatMap(story -> story.events().stream()))
                    .as(query.apply(sample))
                    .hasSize(events);
        }
        Arrays.sort(millis);
        slowestMillis = Math.max(slowestMillis, millis[samples - 1]);
        System.out.printf(
                Locale.ROOT, "%-24s median %4d ms, slowest %4d ms%n", kind, millis[samples / 2], millis[samples - 1]);
    }

    private byte[] get(String url) throws Exception {
        String login = Base64.getEncoder().encodeToString("guest:guest".getBytes(UTF_8));
        return http.send(
                        HttpRequest.newBuilder(URI.create(url))
                                .header("authorization", "Basic " + login)
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .body();
    }
}
