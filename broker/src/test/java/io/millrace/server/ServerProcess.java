package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The {@code millrace} command in a process of its own. */
public final class ServerProcess implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;
    private final StringBuilder printed = new StringBuilder();

    public ServerProcess(Map<String, String> environment, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("MILLRACE_"));
        builder.environment().putAll(environment);
        process = builder.start();
        output = process.inputReader(UTF_8);
    }

    static ServerProcess serve(Path data, String bind, int port) throws IOException {
        return serve(data, bind, port, Map.of());
    }

    static ServerProcess serve(Path data, String bind, int port, Map<String, String> environment) throws IOException {
        return new ServerProcess(
                environment,
                List.of(
                        "serve",
                        "--data",
                        data.toString(),
                        "--bind",
                        bind,
                        "--set",
                        "amqp.port=" + port,
                        "--set",
                        "kafka.port=0",
                        "--set",
                        "aws.port=0",
                        "--set=stomp.port=0",
                        "--set",
                        "http.port=0"));
    }

    static ServerProcess serve(Path data) throws IOException {
        return serve(data, TestServer.HOST, 0);
    }

    /** Returns the port on which it serves. */
    public int awaitReady() throws IOException {
        readUntil("Millrace ready");
        assertThat(printed).contains("Millrace ready");
        return Pattern.compile("amqp://.*:(\\d+)")
                .matcher(printed)
                .results()
                .map(address -> Integer.valueOf(address.group(1)))
                .findFirst()
                .orElseThrow();
    }

    /** As it was printed, once the server is ready. */
    String httpUrl() {
        return Pattern.compile("HTTP +(http://\\S+)")
                .matcher(printed)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** Likewise. */
    String kafkaAddress() {
        return Pattern.compile("Kafka +([\\d.]+:\\d+)")
                .matcher(printed)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** Returns its exit status. */
    int awaitExit() throws IOException, InterruptedException {
        readUntil(null);
        return process.waitFor();
    }

    String printed() {
        return printed.toString();
    }

    /** SIGTERM. It goes through the handle, which leaves the output open. */
    void terminate() {
        process.toHandle().destroy();
    }

    /** SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    private void readUntil(String last) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            printed.append(line).append('\n');
            if (line.equals(last)) {
                return;
            }
        }
    }
}
