package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Ids;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Publish and PublishBatch. */
final class Publishing {
    private static final Shape ENTRIES = Shape.list("PublishBatchRequestEntries", "PublishBatchRequestEntries.member");
    private static final Shape SUCCESSFUL = Shape.list("Successful", "Successful.member");
    private static final Shape FAILED = Shape.list("Failed", "Failed.member");
    private static final int MAX_ENTRIES = 10;

    private final Distribution distribution = new Distribution();

    CompletableFuture<Result> publishOne(AwsRequest request) {
        Input input = request.input();
        String target = input.text("TargetArn");
        if (input.text("PhoneNumber") != null) {
            throw SnsErrors.unsupported("PhoneNumber", "SMS");
        }
        if (target != null && target.contains(":endpoint/")) {
            throw SnsErrors.unsupported("TargetArn", "mobile push");
        }
        return Arns.topic(request, target != null && input.text(Arns.TOPIC) == null ? "TargetArn" : Arns.TOPIC)
                .thenCompose(topic -> {
                    Notice notice = Notice.read(input, topic, request.nowMillis());
                    return send(request, topic, List.of(notice)).thenApply(fates -> receipt(topic, fates.get(0)));
                });
    }

    CompletableFuture<Result> publishBatch(AwsRequest request) {
        Map<String, Input> entries = entries(request.input());
        return Arns.topic(request, Arns.TOPIC).thenCompose(topic -> {
            long size = entries.values().stream().mapToLong(Notice::sizeOf).sum();
            if (size > TopicAttributes.maxBytes(topic)) {
                throw new AwsException(
                        400,
                        "BatchRequestTooLong",
                        "The length of all the messages put together is more than the limit.");
            }
            Map<String, Notice> notices = new LinkedHashMap<>();
            Map<String, AwsException> failures = new LinkedHashMap<>();
            long nowMillis = request.nowMillis();
            entries.forEach((id, entry) -> attempt(id, () -> Notice.read(entry, topic, nowMillis), notices, failures));
            return send(request, topic, List.copyOf(notices.values())).thenApply(fates -> {
                Map<String, Result> receipts = new LinkedHashMap<>();
                Iterator<Broadcast.Fate> fate = fates.iterator();
                notices.keySet().forEach(id -> attempt(id, () -> receipt(topic, fate.next()), receipts, failures));
                return out -> write(out, receipts, failures);
            });
        });
    }

    private CompletableFuture<List<Broadcast.Fate>> send(AwsRequest request, TopicState topic, List<Notice> notices) {
        Supplier<List<Broadcast.Item>> plan = () -> distribution.plan(request.settings(), topic, notices, true);
        return (Distribution.filters(topic) ? request.compute(plan) : CompletableFuture.completedFuture(plan.get()))
                .thenCompose(items -> request.publish(new Broadcast(topic.name(), items, null)))
                .thenApply(Broadcast.Result::fates);
    }

    private static Result receipt(TopicState topic, Broadcast.Fate fate) {
        if (fate.obstacle() != null) {
            throw new AwsException(429, "Throttled", "Nothing was published, because " + fate.obstacle() + " is full.");
        }
        return out -> out.text("MessageId", fate.id())
                .text("SequenceNumber", TopicAttributes.isFifo(topic) ? Broadcast.Form.digitsOf(fate.number()) : null);
    }

    /** By their ids. It refuses a batch whose entries cannot be answered one by one. */
    private static Map<String, Input> entries(Input input) {
        List<Input> given = input.structures(ENTRIES);
        if (given.isEmpty()) {
            throw new AwsException(400, "EmptyBatchRequest", "The batch request doesn't contain any entries.");
        }
        if (given.size() > MAX_ENTRIES) {
            throw new AwsException(
                    400, "TooManyEntriesInBatchRequest", "The batch request contains more entries than permissible.");
        }
        Map<String, Input> entries = new LinkedHashMap<>();
        for (Input entry : given) {
            String id = entry.text("Id");
            if (id == null || !Ids.isEntryId(id)) {
                throw new AwsException(
                        400,
                        "InvalidBatchEntryId",
                        "An entry's Id must be 1 to 80 letters, digits, hyphens and underscores.");
            }
            if (entries.put(id, entry) != null) {
                throw new AwsException(
                        400, "BatchEntryIdsNotDistinct", "Two or more batch entries in the request have the same Id.");
            }
        }
        return entries;
    }

    private static <T> void attempt(
            String id, Supplier<T> step, Map<String, T> successes, Map<String, AwsException> failures) {
        try {
            successes.put(id, step.get());
        } catch (AwsException e) {
            failures.put(id, e);
        }
    }

    private static void write(Output out, Map<String, Result> receipts, Map<String, AwsException> failures) {
        out.structures(
                SUCCESSFUL,
                receipts.entrySet(),
                (receipt, entry) -> receipt.getValue().write(entry.text("Id", receipt.getKey())));
        out.structures(
                FAILED,
                failures.entrySet(),
                (failure, entry) -> entry.text("Id", failure.getKey())
                        .text("Code", failure.getValue().code())
                        .text("Message", failure.getValue().text())
                        .flag("SenderFault", failure.getValue().isSendersFault()));
    }
}
