package io.millrace.embedded;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Loads the broker and its libraries apart from the application, from a jar within this one. Renaming their packages would
 * not do, since native code finds RocksDB's classes and the compressors' by name.
 */
final class BrokerClasses {
    private static final String JAR = "millrace.jar";
    private static final int COPY_BYTES = 256 << 10;

    /** One for the JVM, so that only the first broker pays for loading. */
    private static @Nullable ClassLoader loader;

    private BrokerClasses() {}

    static synchronized ClassLoader loader() {
        if (loader == null) {
            loader = new URLClassLoader("millrace", new URL[] {unpack()}, ClassLoader.getPlatformClassLoader());
        }
        return loader;
    }

    private static URL unpack() {
        try (InputStream nested = requireNonNull(
                BrokerClasses.class.getResourceAsStream(JAR), "millrace-embedded was built without mvn package")) {
            Path file = Files.createTempFile("millrace-", ".jar");
            file.toFile().deleteOnExit();
            try (OutputStream copy = new BufferedOutputStream(Files.newOutputStream(file), COPY_BYTES)) {
                new BufferedInputStream(nested, COPY_BYTES).transferTo(copy);
            }
            return file.toUri().toURL();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot unpack the broker into the temporary folder", e);
        }
    }
}
