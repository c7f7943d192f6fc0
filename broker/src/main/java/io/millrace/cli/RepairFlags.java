package io.millrace.cli;

import io.millrace.admin.browse.Criteria;
import io.millrace.admin.browse.RepairApi;
import io.millrace.engine.command.queue.Repair;
import io.millrace.node.browse.RepairJob;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a repair of the messages that the arguments name, and shows its progress. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class RepairFlags {
    private static final long POLL_MILLIS = 1_000;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Mixin
    private Subject subject;

    @Mixin
    private FilterFlags filter;

    @Mixin
    private Output out;

    @Parameters(index = "1..*", paramLabel = "REF", description = "A message, as 'millrace queue browse' names it.")
    private List<String> refs = new ArrayList<>();

    @Option(names = "--all", description = "Every message of the queue.")
    private boolean all;

    @Option(names = "--rate", paramLabel = "COUNT", description = "Messages a second. Default: no limit.")
    private int rate;

    void run(Repair.Action action, String to) throws InterruptedException {
        boolean hasFilter = !filter.criteria().equals(Criteria.ALL);
        if (Stream.of(all, hasFilter, !refs.isEmpty()).filter(given -> given).count() != 1) {
            throw new ParameterException(spec.commandLine(), "give either refs, or a filter such as --text, or --all");
        }
        QueueClient queue = subject.client();
        RepairApi.Order order = new RepairApi.Order(action, to, refs, refs.isEmpty() ? filter.criteria() : null, rate);
        RepairApi.Job job = queue.post("repairs", order, RepairApi.Job.class);
        if (job.state() == RepairJob.State.RUNNING) {
            job = follow(queue, job);
        }
        out.either(job, summary(job));
        if (job.state() != RepairJob.State.COMPLETED) {
            throw new IllegalStateException(
                    job.reason().isEmpty() ? "the repair was cancelled" : "the repair stopped: " + job.reason());
        }
        if (job.done() < refs.size()) {
            throw new IllegalStateException("not every message that was named could be " + pastOf(action));
        }
    }

    /** Ctrl-C cancels it, or a mistaken deletion would go on out of sight. */
    private RepairApi.Job follow(QueueClient queue, RepairApi.Job started) throws InterruptedException {
        String part = "repairs/" + started.id();
        Thread cancelling = new Thread(() -> cancel(queue, part), "millrace-cancel");
        Runtime.getRuntime().addShutdownHook(cancelling);
        RepairApi.Job job = started;
        while (job.state() == RepairJob.State.RUNNING) {
            out.remark(100 * job.examined() / Math.max(1, job.total()) + "% of " + Words.messages(job.total()) + ": "
                    + Words.count(job.done()) + " " + pastOf(job.action()));
            Thread.sleep(POLL_MILLIS);
            job = queue.get(part, RepairApi.Job.class);
        }
        try {
            Runtime.getRuntime().removeShutdownHook(cancelling);
        } catch (IllegalStateException shuttingDown) {
            cancelling.join();
        }
        return job;
    }

    private void cancel(QueueClient queue, String part) {
        try {
            out.remark("Cancelled. "
                    + summary(queue.client().call(queue.request(part).DELETE(), RepairApi.Job.class)));
        } catch (InterruptedException | IllegalStateException e) {
            out.remark("The repair could not be cancelled: " + e.getMessage());
        }
    }

    private static String summary(RepairApi.Job job) {
        StringJoiner left = new StringJoiner(", ", " Left alone: ", ".").setEmptyValue("");
        if (job.inFlight() > 0) {
            left.add(Words.count(job.inFlight()) + " in flight");
        }
        if (job.gone() > 0) {
            left.add(Words.count(job.gone()) + " gone already");
        }
        if (job.unfit() > 0) {
            left.add(Words.count(job.unfit())
                    + (job.action() == Repair.Action.RETRY ? " not delayed" : " with no queue to go back to"));
        }
        return Words.messages(job.done()) + " " + pastOf(job.action()) + "." + left;
    }

    private static String pastOf(Repair.Action action) {
        return switch (action) {
            case DELETE -> "deleted";
            case MOVE -> "moved";
            case RETRY -> "retried";
            case REDRIVE -> "redriven";
        };
    }
}
