package io.millrace.cli;

import io.millrace.admin.QueueApi;
import io.millrace.engine.command.queue.RedriveStatus;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace queue}, with a method for each of its commands. */
@Command(
        name = "queue",
        description = "List, declare, delete, browse, pause, rewind or redrive queues.",
        subcommands = {
            ListCommand.class,
            QueueChanges.Declare.class,
            QueueChanges.Delete.class,
            QueueChanges.Purge.class,
            BrowseCommand.class,
            CausesCommand.class
        })
public final class QueueCommand {
    private static final long POLL_MILLIS = 1_000;

    static final class RedriveFlags {
        @Option(names = "--to", paramLabel = "QUEUE", description = "Move them all here, rather than back.")
        private String to = "";

        @Option(
                names = "--where",
                paramLabel = "HEADER=VALUE",
                description = "Move only those with this header. All must match.")
        private Map<String, String> where = new TreeMap<>();

        @Option(names = "--rate", paramLabel = "COUNT", description = "Messages a second. Default: no limit.")
        private int rate;

        @Option(
                names = "--every",
                paramLabel = "TIME",
                converter = Arguments.Millis.class,
                description = "Repeat with this period, until cancelled.")
        private long everyMillis;

        @Option(
                names = "--max-rounds",
                paramLabel = "COUNT",
                description = "Leave those that have been redriven this often. Default: no limit.")
        private int maxRounds;

        @Option(names = "--wait", description = "Show its progress until its first pass has ended.")
        private boolean waits;
    }

    @Command(
            description = "Show a queue's counts, whether it is paused, and its latest redrives.",
            footer = {"%nExample:", "  millrace queue status orders"})
    void status(@Mixin Subject subject, @Mixin Output out) throws InterruptedException {
        QueueApi.Status status = subject.client().status();
        out.either(
                status,
                String.format(
                        Locale.ROOT,
                        "%d waiting, %d delayed, %d unacknowledged; consumers: %d.%s",
                        status.waiting(),
                        status.delayed(),
                        status.unacknowledged(),
                        status.consumers(),
                        status.paused() ? " It is paused." : ""));
        if (!out.wantsJson()) {
            status.redrives().forEach(redrive -> out.line(describe(redrive)));
        }
    }

    @Command(
            description = "Stop a queue's deliveries. It still takes messages.",
            footer = {"%nExample:", "  millrace queue pause orders"})
    void pause(@Mixin Subject subject, @Mixin Output out) throws InterruptedException {
        QueueClient queue = subject.client();
        queue.setPaused(true);
        out.either(queue.status(), "The queue is paused.");
    }

    @Command(
            description = "Let a paused queue deliver again.",
            footer = {"%nExample:", "  millrace queue resume orders"})
    void resume(@Mixin Subject subject, @Mixin Output out) throws InterruptedException {
        QueueClient queue = subject.client();
        queue.setPaused(false);
        out.either(queue.status(), "The queue delivers.");
    }

    @Command(
            description = "Move a queue with x-source-stream to another place in its stream.",
            footer = {"%nExample:", "  millrace queue rewind billing --to 2h"})
    void rewind(
            @Mixin Subject subject,
            @Option(
                            names = "--to",
                            required = true,
                            paramLabel = "POSITION",
                            description =
                                    "first, last, next, an offset, an age such as 2h or 7D, or a time such as 2030-01-31T12:00:00Z.")
                    String position,
            @Mixin Output out)
            throws InterruptedException {
        QueueClient queue = subject.client();
        queue.rewind(position);
        out.either(queue.status(), "The queue goes on from " + position + ".");
    }

    @Command(
            description = "Start to move a queue's dead letters back to where each came from. It outlasts a restart.",
            footer = {"%nExample:", "  millrace queue redrive payments.dead --rate 100 --wait"})
    void redrive(@Mixin Subject subject, @Mixin RedriveFlags flags, @Mixin Output out) throws InterruptedException {
        QueueClient queue = subject.client();
        QueueApi.Progress started = queue.redrive(new QueueApi.Plan(
                flags.to, new TreeMap<>(flags.where), flags.rate, flags.everyMillis, flags.maxRounds));
        if (flags.waits) {
            QueueApi.Progress last = follow(queue, started.id(), out);
            out.either(last, describe(last));
            if (last.state() == RedriveStatus.State.FAILED) {
                throw new IllegalStateException("the redrive has failed");
            }
        } else {
            out.either(
                    started, "Redrive " + started.id() + " has started; 'millrace queue status' shows its progress.");
        }
    }

    @Command(
            name = "cancel-redrive",
            description = "End a queue's redrive. What it has moved stays moved.",
            footer = {"%nExample:", "  millrace queue cancel-redrive payments.dead"})
    void cancelRedrive(@Mixin Subject subject, @Mixin Output out) throws InterruptedException {
        QueueApi.Progress cancelled = subject.client().cancelRedrive();
        out.either(cancelled, describe(cancelled));
    }

    private static QueueApi.Progress follow(QueueClient queue, long id, Output out) throws InterruptedException {
        while (true) {
            QueueApi.Progress redrive = queue.status().redrives().stream()
                    .filter(each -> each.id() == id)
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("the queue no longer knows of redrive " + id));
            if (redrive.state().hasEnded() || redrive.state() == RedriveStatus.State.SCHEDULED) {
                return redrive;
            }
            out.remark(describe(redrive));
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static String describe(QueueApi.Progress redrive) {
        return String.format(
                Locale.ROOT,
                "Redrive %d of %s is %s%s. It has moved %d; its latest pass found %d and has left %d.",
                redrive.id(),
                Instant.ofEpochSecond(redrive.startedMillis() / 1000),
                Words.of(redrive.state()),
                redrive.reason().isEmpty() ? "" : ": " + redrive.reason(),
                redrive.moved(),
                redrive.total(),
                redrive.left());
    }
}
