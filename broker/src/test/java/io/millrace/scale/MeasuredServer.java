package io.millrace.scale;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server process with a given heap and 128 MiB of direct memory, started by the checkout's launcher. */
final class MeasuredServer implements AutoCloseable {
    private static final String OPTIONS = " -XX:MaxDirectMemorySize=128m"
            + " -Dorg.slf4j.simpleLogger.log.io.millrace.node.Checkpointer=debug -Xlog:gc";
    private static final Pattern PORT = Pattern.compile("amqp://127\\.0\\.0\\.1:(\\d+)[\\s\\S]*Millrace ready");

    private static final Pattern KAFKA = Pattern.compile("Kafka +(127\\.0\\.0\\.1:\\d+)");
    private static final Pattern FULL_COLLECTION = Pattern.compile("Pause Full .*->(\\d+)M");

    private final Path folder;
    private final int heapMebibytes;
    private final ScheduledExecutorService heartbeats = Executors.newSingleThreadScheduledExecutor();
    private Process process;
    private int port;

    MeasuredServer(Path parent, int heapMebibytes) throws Exception {
        this.heapMebibytes = heapMebibytes;
        folder = Files.createTempDirectory(parent, "millrace-scale-");
        start();
    }

    /** Returns the seconds from the new process's start until it is ready. */
    double killAndRestart() throws Exception {
        process.destroyForcibly().waitFor();
        long startNanos = System.nanoTime();
        start();
        return (System.nanoTime() - startNanos) / 1e9;
    }

    Connection connect() throws Exception {
        return factory().newConnection();
    }

    /** With one thread of its own, not three. */
    Connection connectLightly(ExecutorService dispatcher) throws Exception {
        ConnectionFactory factory = factory();
        factory.setHeartbeatExecutor(heartbeats);
        return factory.newConnection(dispatcher);
    }

    private ConnectionFactory factory() {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port);
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    String kafkaAddress() throws IOException {
        return KAFKA.matcher(log()).results().findFirst().orElseThrow().group(1);
    }

    int stompPort() throws IOException {
        return Integer.parseInt(Pattern.compile("STOMP +tcp://127\\.0\\.0\\.1:(\\d+)")
                .matcher(log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    String httpUrl() throws IOException {
        return Pattern.compile("HTTP +(\\S+)")
                .matcher(log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    long dataMebibytes() throws IOException {
        return bytesIn("") >> 20;
    }

    /** Of a part of its data folder. */
    long bytesIn(String part) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("data").resolve(part))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    /** What the heap holds once a checkpoint has saved the last writes. */
    double settledHeapMebibytes() throws Exception {
        Thread.sleep(8_000);
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.run").start().waitFor();
        return FULL_COLLECTION
                .matcher(log())
                .results()
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** As Linux counts it, with the table's native memory. */
    double largestResidentMebibytes() throws IOException {
        String status = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status"));
        return Double.parseDouble(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024;
    }

    /** The largest number that the log shows in a pattern's first group. */
    double largestLogged(String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(log())
                .results()
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .max()
                .orElse(0);
    }

    @Override
    public void close() throws IOException {
        if (process.onExit().completeOnTimeout(null, 1, TimeUnit.SECONDS).join() != null) {
            System.err.println("The server had ended:\n" + log());
        }
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
    }

    private void start() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                "./millrace",
                "serve",
                "--data",
                folder.resolve("data").toString(),
                "--set",
                "amqp.port=0",
                "--set",
                "kafka.port=0",
                "--set",
                "aws.port=0",
                "--set=stomp.port=0",
                "--set",
                "http.port=0");
        builder.environment().put("MILLRACE_JAVA_OPTS", "-Xmx" + heapMebibytes + "m" + OPTIONS);
        process = builder.redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        while (process.isAlive()) {
            Matcher ready = PORT.matcher(log());
            if (ready.find()) {
                port = Integer.parseInt(ready.group(1));
                return;
            }
            Thread.sleep(10);
        }
        throw new IllegalStateException("the server did not start:\n" + log());
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }
}
