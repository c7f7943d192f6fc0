package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Gets a folder from a process that is killed, into a zip file, and out again. */
final class SavedFolders {
    private static final String DONE = "done";

    interface Work {
        void run() throws Exception;
    }

    private SavedFolders() {}

    /** Runs a main class that is given a new folder and calls {@link #workUntilKilled}. */
    static Path leftBy(Class<?> victim) throws IOException, InterruptedException {
        Path data = Files.createTempDirectory("millrace-saved");
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process process = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), victim.getName(), data.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        boolean isDone = process.inputReader(UTF_8).lines().anyMatch(DONE::equals);
        process.destroyForcibly().waitFor();
        if (!isDone) {
            throw new IllegalStateException(victim.getName() + " failed");
        }
        return data;
    }

    static void workUntilKilled(Work work) throws Exception {
        // The output ends only with the process, which a server's threads would keep alive.
        try {
            work.run();
            System.out.println(DONE);
            Thread.currentThread().join();
        } finally {
            System.out.close();
        }
    }

    static void zip(Path folder, Path target) throws IOException {
        try (Stream<Path> files = Files.walk(folder);
                var zip = new ZipOutputStream(Files.newOutputStream(target, StandardOpenOption.CREATE_NEW))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                // RocksDB's diagnostics name this machine's paths.
                if (!file.getFileName().toString().matches("LOG(\\.old.*)?")) {
                    zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                    Files.copy(file, zip);
                }
            }
        }
    }

    static void unzip(String resource, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(SavedFolders.class.getResourceAsStream(resource))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }
}
