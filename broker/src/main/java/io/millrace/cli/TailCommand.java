package io.millrace.cli;

import io.millrace.admin.browse.MessageApi;
import io.millrace.admin.browse.MessageReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace tail}. */
@Command(
        name = "tail",
        description = "Show messages as they arrive in a queue or stream, without taking any.",
        footer = {"%nExamples:", "  millrace tail orders", "  millrace tail clicks --count 10 --json"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class TailCommand implements Callable<Integer> {
    /** Each request costs the server a few commands, so a busy queue's arrivals are left to gather. */
    private static final long PAUSE_MILLIS = 100;

    @Mixin
    private Subject subject;

    @Mixin
    private Output out;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "COUNT",
            converter = Arguments.Positive.class,
            description = "End after this many. Default: never.")
    private long count = Long.MAX_VALUE;

    @Override
    public Integer call() throws InterruptedException {
        QueueClient queue = subject.client();
        String cursor = queue.get("tail", MessageApi.News.class).cursor();
        out.remark("Waiting for messages.");
        for (long left = count; left > 0 && !out.isBroken(); ) {
            Thread.sleep(PAUSE_MILLIS);
            MessageApi.News news = queue.get("tail" + new Query().with("cursor", cursor), MessageApi.News.class);
            if (news.missed() > 0) {
                out.remark(Words.messages(news.missed()) + " came too fast to be shown.");
            }
            news.messages().stream().limit(left).forEach(this::show);
            left -= news.messages().size();
            cursor = news.cursor();
        }
        return ExitCode.OK;
    }

    private void show(MessageReport message) {
        String name = message.id().isEmpty() ? message.headers().path("x-key").asText() : message.id();
        out.either(
                message,
                String.join(
                        "  ",
                        Words.time(message.timeMillis()),
                        message.ref(),
                        Words.orDash(name),
                        Words.body(message)));
    }
}
