package io.millrace.protocol.aws.sqs;

import static io.millrace.protocol.aws.sqs.QueueAttribute.POLICY;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.message.Fields;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Ids;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.Statements;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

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
        return edit(request, (statements, label) -> {
            if (!Ids.isEntryId(label)) {
                throw AwsException.invalidValue(
                        LABEL, label, "It may have 80 letters, digits, hyphens and underscores.");
            }
            List<String> accounts = request.input().texts(ACCOUNTS);
            if (accounts.isEmpty()) {
                throw AwsException.missing(ACCOUNTS.name());
            }
            if (!statements.share(request.settings(), label, accounts, actions(request.input()))) {
                throw AwsException.invalidValue(LABEL, label, "Already exists.");
            }
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        return edit(request, (statements, label) -> {
            if (!statements.remove(label)) {
                throw AwsException.invalidValue(LABEL, label, "can't find label.");
            }
        });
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
        return actions;
    }

    private static CompletableFuture<Result> edit(AwsRequest request, BiConsumer<Statements, String> change) {
        return QueueActions.definition(request).thenCompose(queue -> {
            String arn = request.settings().arn(Sqs.NAME, queue.name());
            String text = POLICY.label(queue);
            ObjectNode policy =
                    text.isEmpty() ? Statements.newPolicy(arn + "/SQSDefaultPolicy") : Documents.read(POLICY, text);
            Statements statements = new Statements(policy, Sqs.NAME, arn);
            change.accept(statements, request.input().required(LABEL));
            SortedMap<String, String> labels = new TreeMap<>();
            labels.put(
                    POLICY.labelName(),
                    POLICY.check(statements.isEmpty() ? "" : policy.toString(), request.settings()));
            return QueueActions.change(request, queue, new QueueChange(Fields.EMPTY, labels, List.of()));
        });
    }
}
