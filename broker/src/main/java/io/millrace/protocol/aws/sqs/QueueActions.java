package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.queue.ChangeQueue;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.SharedQueuesView;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The actions that make, find, change and delete a queue. */
final class QueueActions {
    private record Status(QueueDefinition definition, SharedQueuesView.Counts counts) {}

    private QueueActions() {}

    static CompletableFuture<QueueDefinition> definition(AwsRequest request) {
        return definition(request, QueueNames.of(request));
    }

    static CompletableFuture<QueueDefinition> definition(AwsRequest request, String name) {
        return request.caller().queryCurrent(host -> require(host, name));
    }

    static QueueDefinition require(HostView host, String name) {
        QueueDefinition definition = host.sharedQueues().definition(name);
        if (definition == null) {
            throw SqsErrors.noQueue();
        }
        return definition;
    }

    static CompletableFuture<Result> change(AwsRequest request, QueueDefinition queue, QueueChange change) {
        return request.caller()
                .call(new ChangeQueue(queue.ref().atAnyRevision(), change))
                .thenApply(done -> Result.NONE);
    }

    static CompletableFuture<Result> create(AwsRequest request) {
        String name = request.input().required("QueueName");
        QueueAttributes attributes = new QueueAttributes(request);
        boolean fifo = attributes.asksForFifo();
        if (!QueueNames.isAllowed(name) || name.endsWith(QueueNames.FIFO_SUFFIX) != fifo) {
            throw AwsException.invalidValue(
                    fifo
                            ? "The name of a FIFO queue can only include alphanumeric characters, hyphens, or"
                                    + " underscores, must end with .fifo suffix and be 1 to 80 in length."
                            : "Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length");
        }
        attributes.requireFit(fifo);
        DefineQueue define = new DefineQueue(
                name, QueueArguments.declared(fifo), attributes.toChangeForNewQueue(Tags.ofNewQueue(request.input())));
        return checkDeadLetterTarget(request, attributes, name, fifo)
                .thenCompose(fits -> request.caller().call(define))
                .thenApply(definition -> {
                    attributes.requireSameAs(definition);
                    return url(request, name);
                });
    }

    static CompletableFuture<Result> clear(AwsRequest request, boolean delete) {
        QueueRef queue = QueueRef.named(QueueNames.of(request));
        return request.caller().call(new ClearQueue(queue, delete)).thenApply(done -> Result.NONE);
    }

    static CompletableFuture<Result> getUrl(AwsRequest request) {
        String name = request.input().required("QueueName");
        String owner = request.input().text("QueueOwnerAWSAccountId");
        if (owner != null
                && !owner.isEmpty()
                && !owner.equals(request.settings().account())) {
            throw SqsErrors.noQueue();
        }
        return definition(request, name).thenApply(definition -> url(request, name));
    }

    static CompletableFuture<Result> getAttributes(AwsRequest request) {
        String name = QueueNames.of(request);
        List<String> names = request.input().texts(Selection.ATTRIBUTE_NAMES);
        return request.caller()
                .queryCurrent(host ->
                        new Status(require(host, name), host.sharedQueues().counts(name)))
                .thenApply(status -> {
                    Map<String, String> wanted = select(attributesOf(status, request.settings()), names);
                    return out -> {
                        if (!wanted.isEmpty()) {
                            out.textMap(QueueAttributes.SHAPE, wanted);
                        }
                    };
                });
    }

    static CompletableFuture<Result> setAttributes(AwsRequest request) {
        return definition(request).thenCompose(queue -> {
            QueueAttributes attributes = new QueueAttributes(request);
            if (attributes.isEmpty()) {
                throw AwsException.missing("Attribute.Name");
            }
            boolean fifo = QueueArguments.isFifo(queue);
            attributes.requireFit(fifo);
            return checkDeadLetterTarget(request, attributes, queue.name(), fifo)
                    .thenCompose(fits -> change(request, queue, attributes.toChange()));
        });
    }

    private static CompletableFuture<?> checkDeadLetterTarget(
            AwsRequest request, QueueAttributes attributes, String source, boolean fifo) {
        RedrivePolicy policy = attributes.redrivePolicy();
        if (policy == null) {
            return CompletableFuture.completedFuture(true);
        }
        return request.caller()
                .queryCurrent(host -> Optional.ofNullable(host.sharedQueues().definition(policy.target())))
                .thenAccept(target -> policy.requireFit(target.orElse(null), source, fifo, request.settings()));
    }

    /** Every attribute that there is. One that the queue lacks is empty. */
    private static Map<String, String> attributesOf(Status status, AwsSettings settings) {
        QueueDefinition queue = status.definition();
        Map<String, String> all = new LinkedHashMap<>();
        all.put("QueueArn", settings.arn(Sqs.NAME, queue.name()));
        all.put("ApproximateNumberOfMessages", String.valueOf(status.counts().waiting()));
        all.put(
                "ApproximateNumberOfMessagesNotVisible",
                String.valueOf(status.counts().out()));
        all.put(
                "ApproximateNumberOfMessagesDelayed",
                String.valueOf(status.counts().delayed()));
        all.put("CreatedTimestamp", String.valueOf(queue.createdMillis() / 1000));
        all.put("LastModifiedTimestamp", String.valueOf(queue.changedMillis() / 1000));
        boolean fifo = QueueArguments.isFifo(queue);
        for (QueueAttribute attribute : QueueAttribute.values()) {
            boolean applies = fifo || !attribute.isOnlyForFifo();
            all.put(attribute.awsName(), applies ? QueueAttributes.valueOf(attribute, queue, settings) : "");
        }
        return all;
    }

    private static Map<String, String> select(Map<String, String> all, List<String> names) {
        for (String name : names) {
            if (!name.equals(Selection.ALL) && !all.containsKey(name)) {
                throw SqsErrors.unknownAttribute(name);
            }
        }
        if (!names.contains(Selection.ALL)) {
            all.keySet().retainAll(names);
        }
        all.values().removeIf(String::isEmpty);
        return all;
    }

    private static Result url(AwsRequest request, String name) {
        return out -> out.text("QueueUrl", QueueNames.url(request, name));
    }
}
