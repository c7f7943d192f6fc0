package io.millrace.cli;

import io.millrace.admin.BackupApi;
import io.millrace.backup.BackupWriter;
import io.millrace.backup.Meter;
import io.millrace.node.BackupDesk;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace backup}. */
@Command(
        name = "backup",
        description = "Copy all that a running server holds into a new folder.",
        footer = {"%nExample:", "  millrace backup /backups/monday"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class BackupCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    record Result(String folder, long batch, String time, long bytes) {}

    @Mixin
    private ClientFlags flags;

    @Mixin
    private Output out;

    @Parameters(paramLabel = "DIR", description = "A new or empty folder, on this machine.")
    private Path folder;

    @Override
    public Integer call() throws InterruptedException {
        BackupWriter writer = new BackupWriter(folder);
        AdminClient client = flags.client(TIMEOUT);
        Instant time = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        BackupDesk.Held held =
                client.call(client.request(BackupApi.PATH).POST(BodyPublishers.noBody()), BackupDesk.Held.class);
        String path = BackupApi.PATH + "/" + held.id();
        long bytes;
        try {
            bytes = writer.write(
                    request -> client.call(client.request(path).POST(BodyPublishers.ofByteArray(request))),
                    time,
                    new Meter(out::remark));
        } finally {
            release(client, path);
        }
        out.either(
                new Result(folder.toString(), held.batch(), time.toString(), bytes),
                folder + " holds all that was confirmed before " + time + ": batch " + held.batch() + ", "
                        + Meter.size(bytes) + ".");
        return ExitCode.OK;
    }

    private static void release(AdminClient client, String path) throws InterruptedException {
        try {
            client.call(client.request(path).DELETE());
        } catch (IllegalStateException e) {
            // The server lets go by itself within a minute.
        }
    }
}
