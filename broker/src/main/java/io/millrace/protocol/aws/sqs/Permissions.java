package io.millrace.protocol.aws.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.message.Fields;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.Statements;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** AddPermission and RemovePermission, which edit the attribute Policy. */
final class Permissions {
    private static final Shape ACCOUNTS = Shape.list("AWSAccountIds", "AWSAccountId");
    private static final Shape ACTIONS = Shape.list("Actions", "ActionName");
    private static final String LABEL = "Label";
    private static final int MAX_ACTIONS = 7;
    private static final Set<String> SHAREABLE = Set.of(
            "*",
            "SendMessage",
            "ReceiveMessage",
            "DeleteMessage",
            "ChangeMessageVisibility",
            "GetQueueAttributes",
            "GetQueueUrl",
            "ListDeadLetterSourceQueues",
            "PurgeQueue");

    private Permissions() {}

    static CompletableFuture<Result> add(AwsRequest request) {
        return QueueActions.definition(request).thenCompose(queue -> {
            String label = request.input().required(LABEL);
            String arn = request.settings().arn(Sqs.NAME, queue.name());
            ObjectNode policy = policyOf(queue, arn);
            Statements statements = new Statements(policy);
            if (!Batch.isAllowed(label)) {
                throw AwsException.invalidValue(
                        LABEL, label, "It may have 80 letters, digits, hyphens and underscores.");
            }
            if (statements.has(label)) {
                throw AwsException.invalidValue(LABEL, label, "Already exists.");
            }
            statements.allow(label, principals(request), actions(request.input()), arn);
            return save(request, queue, policy.toString());
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        return QueueActions.definition(request).thenCompose(queue -> {
            String label = request.input().required(LABEL);
            ObjectNode policy = policyOf(queue, "");
            Statements statements = new Statements(policy);
            if (!statements.remove(label)) {
                throw AwsException.invalidValue(LABEL, label, "can't find label.");
            }
            return save(request, queue, statements.isEmpty() ? "" : policy.toString());
        });
    }

    private static List<String> principals(AwsRequest request) {
        List<String> accounts = request.input().texts(ACCOUNTS);
        if (accounts.isEmpty()) {
            throw AwsException.missing(ACCOUNTS.name());
        }
        return Statements.principals(request.settings(), accounts);
    }

    private static List<String> actions(Input input) {
        List<String> actions = input.texts(ACTIONS);
        if (actions.isEmpty()) {
            throw AwsException.missing(ACTIONS.name());
        }
        if (actions.size() > MAX_ACTIONS) {
            throw SqsErrors.overLimit(actions.size() + " Actions were found, maximum allowed is " + MAX_ACTIONS + ".");
        }
        for (String action : actions) {
            if (!SHAREABLE.contains(action)) {
                throw AwsException.invalidValue(
                        ACTIONS.path(), "SQS:" + action, "Only the queue owner is allowed to invoke this action.");
            }
        }
        return actions.stream().map(action -> "SQS:" + action).toList();
    }

    private static ObjectNode policyOf(QueueDefinition queue, String arn) {
        String policy = QueueAttribute.POLICY.label(queue);
        return policy.isEmpty()
                ? Documents.create().put("Version", "2008-10-17").put("Id", arn + "/SQSDefaultPolicy")
                : Documents.read(QueueAttribute.POLICY, policy);
    }

    private static CompletableFuture<Result> save(AwsRequest request, QueueDefinition queue, String policy) {
        SortedMap<String, String> labels = new TreeMap<>();
        labels.put(QueueAttribute.POLICY.labelName(), QueueAttribute.POLICY.check(policy, request.settings()));
        return QueueActions.change(request, queue, new QueueChange(Fields.EMPTY, labels, List.of()));
    }
}
