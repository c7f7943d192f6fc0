package io.millrace.protocol.aws.sns;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import io.millrace.protocol.aws.Statements;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** AddPermission and RemovePermission, which edit the attribute Policy. */
final class Permissions {
    private static final Shape ACCOUNTS = Shape.list("AWSAccountId", "AWSAccountId.member");
    private static final Shape ACTIONS = Shape.list("ActionName", "ActionName.member");
    private static final String LABEL = "Label";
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
        ObjectNode policy = Statements.newPolicy("__default_policy_ID");
        new Statements(policy, Sns.NAME, Arns.of(settings, topic))
                .allow("__default_statement_ID", List.of("*"), SHAREABLE)
                .putObject("Condition")
                .putObject("StringEquals")
                .put("AWS:SourceOwner", settings.account());
        return policy.toString();
    }

    static CompletableFuture<Result> add(AwsRequest request) {
        String label = SnsErrors.required(request.input(), LABEL);
        List<String> actions = request.input().texts(ACTIONS);
        List<String> accounts = request.input().texts(ACCOUNTS);
        if (accounts.isEmpty() || actions.isEmpty()) {
            throw SnsErrors.invalid("A statement needs an account and an action");
        }
        if (!SHAREABLE.containsAll(actions)) {
            throw SnsErrors.invalid("Policy statement action out of service scope!");
        }
        return edit(request, statements -> {
            if (!statements.share(request.settings(), label, accounts, actions)) {
                throw SnsErrors.invalid("Statement already exists");
            }
        });
    }

    static CompletableFuture<Result> remove(AwsRequest request) {
        String label = SnsErrors.required(request.input(), LABEL);
        return edit(request, statements -> statements.remove(label));
    }

    private static CompletableFuture<Result> edit(AwsRequest request, Consumer<Statements> change) {
        return Arns.topic(request, Arns.TOPIC).thenCompose(topic -> {
            String text =
                    topic.labels().getOrDefault(TopicAttributes.POLICY, standard(request.settings(), topic.name()));
            ObjectNode policy = Documents.read(TopicAttributes.POLICY, text, TopicAttributes.MAX_POLICY_BYTES);
            change.accept(new Statements(policy, Sns.NAME, Arns.of(request.settings(), topic.name())));
            return TopicActions.set(request, topic, TopicAttributes.POLICY, policy.toString());
        });
    }
}
