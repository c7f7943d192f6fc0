package io.millrace.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The file that takes a node's output, through all its restarts. */
final class NodeLog {
    private static final Pattern ERROR = Pattern.compile("\\bERROR\\b|^Exception in thread ");
    private static final int MAX_LINES = 20;

    private final Path file;
    private long lastStart;

    NodeLog(Path file) {
        this.file = file;
    }

    /** Returns where the output of a new start goes. */
    ProcessBuilder.Redirect beginRun() {
        lastStart = file.toFile().length();
        return ProcessBuilder.Redirect.appendTo(file.toFile());
    }

    boolean saysReady() {
        return !find(lastStart, line -> line.contains("Millrace ready")).isEmpty();
    }

    List<String> errors() {
        return find(0, ERROR.asPredicate());
    }

    private List<String> find(long position, Predicate<String> wanted) {
        try (FileInputStream bytes = new FileInputStream(file.toFile());
                BufferedReader lines = new BufferedReader(new InputStreamReader(bytes, UTF_8))) {
            bytes.skipNBytes(position);
            return lines.lines().filter(wanted).limit(MAX_LINES).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
