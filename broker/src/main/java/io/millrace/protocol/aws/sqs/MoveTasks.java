package io.millrace.protocol.aws.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.engine.command.queue.RedriveStatus;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.view.SharedQueuesView;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Message move tasks, which are the engine's redrives. */
final class MoveTasks {
    private static final String SOURCE = "SourceArn";
    private static final String DESTINATION = "DestinationArn";
    private static final String RATE = "MaxNumberOfMessagesPerSecond";
    private static final String HANDLE = "TaskHandle";
    private static final String MOVED = "ApproximateNumberOfMessagesMoved";
    private static final Shape RESULTS = Shape.list("Results", "ListMessageMoveTasksResultEntry");
    private static final Pattern HANDLE_CONTENT = Pattern.compile("([1-9][0-9]{0,17}):(.+)", Pattern.DOTALL);
    private static final int MAX_RATE = 500;
    private static final int MAX_RESULTS = 10;

    private MoveTasks() {}

    static CompletableFuture<Result> start(AwsRequest request) {
        String destination = request.input().text(DESTINATION);
        StartRedrive plan = StartRedrive.once(
                nameIn(request, SOURCE),
                destination == null || destination.isEmpty() ? null : nameIn(request, DESTINATION),
                Numbers.within(request.input(), RATE, 1, MAX_RATE, 0));
        return request.caller()
                .queryCurrent(host -> checked(plan, host.sharedQueues()))
                .thenCompose(fit -> call(
                        request,
                        fit,
                        Refusal.Reason.ALREADY_EXISTS,
                        AwsException.invalidValue(
                                "There is already a task running. Only one active task is allowed for a"
                                        + " source queue arn at a given time.")))
                .thenApply(task -> out -> out.binary(HANDLE, handleOf(task)));
    }

    static CompletableFuture<Result> cancel(AwsRequest request) {
        byte[] handle = request.input().binary(HANDLE);
        Matcher content = HANDLE_CONTENT.matcher(handle == null ? "" : new String(handle, UTF_8));
        if (!content.matches()) {
            throw AwsException.invalidValue("Value for parameter " + HANDLE + " is invalid.");
        }
        CancelRedrive cancel = new CancelRedrive(content.group(2), Long.parseLong(content.group(1)));
        return call(request, cancel, Refusal.Reason.NOT_FOUND, notFound("Task does not exist."))
                .thenApply(task -> out -> out.number(MOVED, task.moved()));
    }

    static CompletableFuture<Result> list(AwsRequest request) {
        String source = nameIn(request, SOURCE);
        int most = Numbers.within(request.input(), "MaxResults", 1, MAX_RESULTS, 1);
        return request.caller()
                .queryCurrent(host -> {
                    require(host.sharedQueues(), source, SOURCE);
                    return requireNonNull(host.summarise(source)).redrives();
                })
                .thenApply(tasks -> out -> out.structures(
                        RESULTS,
                        tasks.stream().limit(most).toList(),
                        (task, entry) -> write(task, request.settings(), entry)));
    }

    private static StartRedrive checked(StartRedrive plan, SharedQueuesView queues) {
        QueueDefinition source = require(queues, plan.queue(), SOURCE);
        if (queues.deadLetterSources(plan.queue()).isEmpty()) {
            throw AwsException.invalidValue("Source queue must be configured as a Dead Letter Queue.");
        }
        String destination = plan.destination();
        if (destination != null
                && QueueArguments.isFifo(require(queues, destination, DESTINATION)) != QueueArguments.isFifo(source)) {
            throw AwsException.invalidValue("The source and the destination must be the same type of queue.");
        }
        return plan;
    }

    private static void write(RedriveStatus task, AwsSettings settings, Output out) {
        boolean hasEnded = task.state().hasEnded();
        String destination = task.plan().destination();
        if (!hasEnded) {
            out.binary(HANDLE, handleOf(task));
        }
        if (task.plan().perSecond() > 0) {
            out.number(RATE, task.plan().perSecond());
        }
        out.text("Status", hasEnded ? task.state().name() : "RUNNING")
                .text(SOURCE, settings.arn(Sqs.NAME, task.plan().queue()))
                .text(DESTINATION, destination == null ? null : settings.arn(Sqs.NAME, destination))
                .number(MOVED, task.moved())
                .number("ApproximateNumberOfMessagesToMove", task.total())
                .text("FailureReason", task.state() == RedriveStatus.State.FAILED ? task.reason() : null)
                .number("StartedTimestamp", task.startedMillis());
    }

    /** One refusal has other words here than elsewhere in SQS. */
    private static CompletableFuture<RedriveStatus> call(
            AwsRequest request, Request<RedriveStatus> call, Refusal.Reason reason, AwsException inItsPlace) {
        return request.caller()
                .call(call)
                .exceptionallyCompose(failure ->
                        CompletableFuture.failedFuture(SqsErrors.is(reason, failure) ? inItsPlace : failure));
    }

    private static byte[] handleOf(RedriveStatus task) {
        return (task.id() + ":" + task.plan().queue()).getBytes(UTF_8);
    }

    private static String nameIn(AwsRequest request, String parameter) {
        String name = request.settings().resourceOf(Sqs.NAME, request.input().required(parameter));
        if (name == null) {
            throw noResource(parameter);
        }
        return name;
    }

    private static QueueDefinition require(SharedQueuesView queues, String name, String parameter) {
        QueueDefinition queue = queues.definition(name);
        if (queue == null) {
            throw noResource(parameter);
        }
        return queue;
    }

    private static AwsException noResource(String parameter) {
        return notFound("The resource that you specified for the " + parameter + " parameter doesn't exist.");
    }

    private static AwsException notFound(String message) {
        return new AwsException(404, "ResourceNotFoundException", message);
    }
}
