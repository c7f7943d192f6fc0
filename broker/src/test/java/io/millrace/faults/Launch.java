package io.millrace.faults;

import io.millrace.server.Main;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a node's JVM is started: the command up to {@code serve}, and its variables. */
public record Launch(List<String> command, Map<String, String> environment) {
    /** From this JVM's class path, with options that start fast and spare the CPU. */
    public static Launch light() {
        return new Launch(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName()),
                Map.of());
    }

    /** As a user would, in small memory. The working folder must be the checkout. */
    public static Launch launcher() {
        return new Launch(
                List.of(Path.of("millrace").toAbsolutePath().toString()),
                Map.of("MILLRACE_JAVA_OPTS", "-Xmx256m -XX:MaxDirectMemorySize=128m"));
    }

    ProcessBuilder with(List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(command.stream(), arguments.stream()).toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("MILLRACE_"));
        builder.environment().putAll(environment);
        return builder;
    }

    Launch and(String variable, String value) {
        Map<String, String> all = new HashMap<>(environment);
        all.put(variable, value);
        return new Launch(command, all);
    }
}
