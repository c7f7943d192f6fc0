package io.millrace.protocol.aws.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueDefinition;
import io.millrace.message.Fields;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** AddPermission and RemovePermission, which edit the attribute Policy. */
final class Permissions {
    private static final Shape ACCOUNTS = Shape.list("AWSAccountIds", "AWSAccountId");
    private static final Shape ACTIONS = Shape.list("Actions", "ActionName");
    private static final String LABEL = "Label";
    private static final String STATEMENTS = "Statement";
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
            ArrayNode statements = statementsOf(policy);
            if (!Batch.isAllowed(label)) {
                throw AwsException.invalidValue(
                        LABEL, label, "It may have 80 letters, digits, hyphens and underscores.");
            }
            if (positionOf(label, statements) >= 0) {
                throw AwsException.invalidValue(LABEL, label, "Already exists.");
            }
            ObjectNode statement = statements.addObject().put("Sid", label).put("Effect", "Allow");
            putOneOrMany(statement.putObject("Principal"), "AWS", principals(request));
            putOneOrMany(statement, "Action", actions(request.input()));
            statement.put("Resource", arn);
            return save(request, queue, policy.toString());
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        return QueueActions.definition(request).thenCompose(queue -> {
            String label = request.input().required(LABEL);
            ObjectNode policy = policyOf(queue, "");
            ArrayNode statements = statementsOf(policy);
            int position = positionOf(label, statements);
            if (position < 0) {
                throw AwsException.invalidValue(LABEL, label, "can't find label.");
            }
            statements.remove(position);
            return save(request, queue, statements.isEmpty() ? "" : policy.toString());
        });
    }

    private static List<String> principals(AwsRequest request) {
        List<String> accounts = request.input().texts(ACCOUNTS);
        if (accounts.isEmpty()) {
            throw AwsException.missing(ACCOUNTS.name());
        }
        String prefix = "arn:" + request.settings().partition() + ":iam::";
        return accounts.stream().map(account -> prefix + account + ":root").toList();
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

    /** A policy may have its one statement without a list. */
    private static ArrayNode statementsOf(ObjectNode policy) {
        JsonNode present = policy.path(STATEMENTS);
        if (present instanceof ArrayNode statements) {
            return statements;
        }
        ArrayNode statements = policy.putArray(STATEMENTS);
        return present.isObject() ? statements.add(present) : statements;
    }

    private static int positionOf(String label, ArrayNode statements) {
        return IntStream.range(0, statements.size())
                .filter(position ->
                        statements.path(position).path("Sid").asText().equals(label))
                .findFirst()
                .orElse(-1);
    }

    private static void putOneOrMany(ObjectNode holder, String name, List<String> values) {
        if (values.size() == 1) {
            holder.put(name, values.get(0));
        } else {
            values.forEach(holder.putArray(name)::add);
        }
    }

    private static CompletableFuture<Result> save(AwsRequest request, QueueDefinition queue, String policy) {
        SortedMap<String, String> labels = new TreeMap<>();
        labels.put(QueueAttribute.POLICY.labelName(), QueueAttribute.POLICY.check(policy, request.settings()));
        return QueueActions.change(request, queue, new QueueChange(Fields.EMPTY, labels, List.of()));
    }
}
