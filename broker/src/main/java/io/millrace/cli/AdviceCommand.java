package io.millrace.cli;

import io.millrace.admin.figures.Advice;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "advice",
        description = "Say how many consumers a queue needs, and how long its backlog takes.",
        footer = {"%nExample:", "  millrace advice orders --wait 200ms"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class AdviceCommand implements Callable<Integer> {
    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Parameters(paramLabel = "QUEUE", description = "The queue.")
    private String queue;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = Arguments.Millis.class,
            description = "The mean wait to aim for. Default: the queue's x-target-wait, or 1s.")
    private @Nullable Long waitMillis;

    @Option(
            names = "--drain",
            paramLabel = "TIME",
            converter = Arguments.Millis.class,
            description = "The time in which to clear a backlog. Default: 5m.")
    private @Nullable Long drainMillis;

    @Override
    public Integer call() throws InterruptedException {
        Query query = new Query().with("wait_millis", waitMillis).with("drain_millis", drainMillis);
        flags.show(
                "/api/queues" + flags.at(queue) + "/advice" + query,
                Advice.class,
                out,
                advice -> advice.text().forEach(out::line));
        return 0;
    }
}
