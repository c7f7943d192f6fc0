package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.management.ManagementApi;
import io.millrace.codec.Printable;
import io.millrace.node.Authenticator;
import io.millrace.node.access.LoginSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Imports the file of definitions that the settings name. */
final class StartingDefinitions {
    private static final Logger LOG = LoggerFactory.getLogger(StartingDefinitions.class);

    private StartingDefinitions() {}

    /** Returns once the cluster has them, or else throws what is wrong with the file. */
    static void apply(Path file, ManagementApi api, Authenticator authenticator, LoginSettings logins) {
        try {
            api.importAtStart(Files.readAllBytes(file), authenticator, logins.user(), !logins.namesGuest())
                    .join()
                    .forEach(remark -> LOG.warn("Left out of {}: {}", file, Printable.of(remark)));
        } catch (NoSuchFileException e) {
            throw failure(file, "no such file");
        } catch (IOException e) {
            throw failure(file, e.toString());
        } catch (CompletionException e) {
            throw failure(
                    file,
                    Printable.of(String.valueOf(requireNonNull(e.getCause()).getMessage())));
        }
    }

    private static IllegalStateException failure(Path file, String why) {
        return new IllegalStateException("cannot import the definitions in " + file + ": " + why);
    }
}
