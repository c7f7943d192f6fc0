package io.millrace.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** What a node holds at one moment. It needs Linux, and a JVM that tracks its native memory. */
record Gauges(long heapMebibytes, long directMebibytes, long residentMebibytes, long openFiles, long diskMebibytes) {
    static final String JVM_OPTION = "-XX:NativeMemoryTracking=summary";

    static Gauges of(Member member) {
        try {
            Path process = Path.of("/proc", Long.toString(member.pid()));
            var unused = jcmd(member, "GC.run");
            return new Gauges(
                    number(jcmd(member, "GC.heap_info"), "used (\\d+)K") >> 10,
                    number(jcmd(member, "VM.native_memory"), "Other \\(reserved=\\d+KB, committed=(\\d+)KB") >> 10,
                    number(Files.readString(process.resolve("status")), "VmRSS:\\s*(\\d+)") >> 10,
                    requireNonNull(process.resolve("fd").toFile().list()).length,
                    size(member.data().toFile()) >> 20);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Names each gauge whose mean in the last third is well above that in the middle third. */
    static List<String> stillRising(List<Gauges> readings) {
        int third = readings.size() / 3;
        Map<String, ToLongFunction<Gauges>> gauges = Map.of(
                "heap", Gauges::heapMebibytes,
                "direct memory", Gauges::directMebibytes,
                "open files", Gauges::openFiles,
                "disk", Gauges::diskMebibytes);
        List<String> rising = new ArrayList<>();
        gauges.forEach((name, gauge) -> {
            double middle = readings.subList(third, 2 * third).stream()
                    .mapToLong(gauge)
                    .average()
                    .orElse(0);
            double last = readings.subList(2 * third, readings.size()).stream()
                    .mapToLong(gauge)
                    .average()
                    .orElse(0);
            if (third > 0 && last > middle * 1.15 + 8) {
                rising.add("%s rose from %.0f to %.0f".formatted(name, middle, last));
            }
        });
        return rising;
    }

    /** Unlike a walk, it bears files that vanish meanwhile. */
    private static long size(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Arrays.stream(children).mapToLong(Gauges::size).sum();
    }

    private static String jcmd(Member member, String command) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process asking = new ProcessBuilder(jcmd, Long.toString(member.pid()), command)
                .redirectErrorStream(true)
                .start();
        return new String(asking.getInputStream().readAllBytes(), UTF_8);
    }

    private static long number(String text, String pattern) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(text))
                .group(1));
    }
}
