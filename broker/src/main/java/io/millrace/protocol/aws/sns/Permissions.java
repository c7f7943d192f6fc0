package io.millrace.protocol.aws.sns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** AddPermission and RemovePermission, which edit the attribute Policy. */
final class Permissions {
    private static final Shape ACCOUNTS = Shape.list("AWSAccountId", "AWSAccountId.member");
    private static final Shape ACTIONS = Shape.list("ActionName", "ActionName.member");
    private static final String LABEL = "Label";
    private static final String STATEMENTS = "Statement";
    private static final List<String> SHAREABLE = List.of(
            "GetTopicAttributes",
            "SetTopicAttributes",
            "AddPermission",
            "RemovePermission",
            "DeleteTopic",
            "Subscribe",
            "ListSubscriptionsByTopic",
            "Publish");

    private Permissions() {}

    /** The policy of a topic that was given none. */
    static String standard(AwsSettings settings, String topic) {
        ObjectNode policy = Documents.create().put("Version", "2008-10-17").put("Id", "__default_policy_ID");
        statement(
                        policy.putArray(STATEMENTS),
                        "__default_statement_ID",
                        List.of("*"),
                        SHAREABLE,
                        Arns.of(settings, topic))
                .putObject("Condition")
                .putObject("StringEquals")
                .put("AWS:SourceOwner", settings.account());
        return policy.toString();
    }

    static CompletableFuture<Result> add(AwsRequest request) {
        String label = SnsErrors.required(request.input(), LABEL);
        List<String> actions = request.input().texts(ACTIONS);
        List<String> principals = request.input().texts(ACCOUNTS).stream()
                .map(account -> "arn:" + request.settings().partition() + ":iam::" + account + ":root")
                .toList();
        if (principals.isEmpty() || actions.isEmpty()) {
            throw SnsErrors.invalid("A statement needs an account and an action");
        }
        if (!SHAREABLE.containsAll(actions)) {
            throw SnsErrors.invalid("Policy statement action out of service scope!");
        }
        return edit(request, statements -> {
            if (positionOf(label, statements) >= 0) {
                throw SnsErrors.invalid("Statement already exists");
            }
            statement(statements, label, principals, actions, SnsErrors.required(request.input(), Arns.TOPIC));
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        String label = SnsErrors.required(request.input(), LABEL);
        return edit(request, statements -> statements.remove(positionOf(label, statements)));
    }

    private static CompletableFuture<Result> edit(AwsRequest request, Consumer<ArrayNode> change) {
        return Arns.topic(request, Arns.TOPIC).thenCompose(topic -> {
            String text =
                    topic.labels().getOrDefault(TopicAttributes.POLICY, standard(request.settings(), topic.name()));
            ObjectNode policy = Documents.read(TopicAttributes.POLICY, text, TopicAttributes.MAX_POLICY_BYTES);
            // A policy may have its one statement without a list.
            JsonNode present = policy.path(STATEMENTS);
            ArrayNode statements = present instanceof ArrayNode list ? list : policy.putArray(STATEMENTS);
            change.accept(present.isObject() ? statements.add(present) : statements);
            return TopicActions.set(request, topic, TopicAttributes.POLICY, policy.toString());
        });
    }

    private static ObjectNode statement(
            ArrayNode into, String label, List<String> principals, List<String> actions, String arn) {
        ObjectNode statement = into.addObject().put("Sid", label).put("Effect", "Allow");
        putOneOrMany(statement.putObject("Principal"), "AWS", principals);
        putOneOrMany(
                statement,
                "Action",
                actions.stream().map(action -> "SNS:" + action).toList());
        return statement.put("Resource", arn);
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
}
