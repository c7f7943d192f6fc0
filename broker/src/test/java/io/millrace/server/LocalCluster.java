package io.millrace.server;

import io.millrace.faults.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three nodes in this process, each with the folder {@code node-ID}. */
public final class LocalCluster implements AutoCloseable {
    private final Path folder;
    private final List<String> settings;
    private final Map<Integer, TestServer> servers = new ConcurrentHashMap<>();

    /** Returns once all are ready. */
    public LocalCluster(Path folder, String... settings) {
        Ports ports = new Ports();
        String members = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> id + "@" + TestServer.HOST + ":" + ports.take())
                .collect(Collectors.joining(","));
        this.folder = folder;
        this.settings = Stream.concat(Stream.of("cluster.members=" + members), Stream.of(settings))
                .toList();
        inParallel(List.of(1, 2, 3), this::start);
    }

    public TestServer node(int id) {
        return servers.get(id);
    }

    public void start(int id) {
        String[] own =
                Stream.concat(Stream.of("node-id=" + id), settings.stream()).toArray(String[]::new);
        servers.put(id, new TestServer(folder.resolve("node-" + id), own));
    }

    public void stop(int id) {
        servers.remove(id).close();
    }

    @Override
    public void close() {
        inParallel(List.copyOf(servers.keySet()), this::stop);
    }

    private static void inParallel(List<Integer> ids, IntConsumer work) {
        ids.stream()
                .map(id -> CompletableFuture.runAsync(() -> work.accept(id), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
