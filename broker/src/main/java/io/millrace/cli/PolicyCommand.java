package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace policy}, with a method for each of its commands. */
@Command(name = "policy", description = "List, set or delete the policies that change live queues.")
public final class PolicyCommand {
    static final class Rank {
        @Option(names = "--operator", description = "Operator policies, which cap what users may set.")
        private boolean ofOperator;

        String path() {
            return ofOperator ? "operator-policies" : "policies";
        }
    }

    @SuppressWarnings("NullAway.Init") // Picocli sets the fields.
    static final class Content {
        @Parameters(index = "0", paramLabel = "NAME", description = "A policy of this name is replaced.")
        private String name;

        @Parameters(
                index = "1",
                paramLabel = "PATTERN",
                description = "A regular expression, found anywhere in a name.")
        private String pattern;

        @Parameters(
                index = "2..*",
                arity = "1..*",
                paramLabel = "KEY=VALUE",
                description = "A value is JSON, or else text.")
        private Map<String, String> definition = new LinkedHashMap<>();

        @Option(
                names = "--apply-to",
                paramLabel = "KIND",
                description = "all (the default), queues, classic_queues, quorum_queues, streams or exchanges.")
        private String scope = "all";

        @Option(
                names = "--priority",
                paramLabel = "NUMBER",
                description = "Of those that match, the highest applies. Default: 0.")
        private int priority;
    }

    @Command(
            description = "List the policies.",
            footer = {"%nExample:", "  millrace policy list --vhost shop"})
    void list(@Mixin Managing api, @Mixin Rank rank) throws InterruptedException {
        api.list(
                api.among(rank.path()),
                new Table("VHOST", "POLICY", "PATTERN", "APPLIES TO", ">PRIORITY", "DEFINITION"),
                (table, policy) -> table.row(
                        policy.path("vhost").asText(),
                        policy.path("name").asText(),
                        policy.path("pattern").asText(),
                        policy.path("apply-to").asText(),
                        policy.path("priority"),
                        Managing.pairs(policy.path("definition"))));
    }

    @Command(
            description = "Set a policy. It acts at once on all that it matches.",
            footer = {"%nExample:", "  millrace policy set short '^orders' max-length=1000 overflow=reject-publish"})
    void set(@Mixin Managing api, @Mixin Rank rank, @Mixin Content policy) throws InterruptedException {
        JsonNode body = Managing.object()
                .put("pattern", policy.pattern)
                .put("apply-to", policy.scope)
                .put("priority", policy.priority)
                .set("definition", Managing.typed(policy.definition));
        api.change("PUT", api.in(rank.path(), policy.name), body, "The policy is set.");
    }

    @Command(
            description = "Delete a policy.",
            footer = {"%nExample:", "  millrace policy delete short"})
    void delete(
            @Mixin Managing api,
            @Mixin Rank rank,
            @Parameters(paramLabel = "NAME", description = "Its name.") String name)
            throws InterruptedException {
        api.delete(api.in(rank.path(), name), "The policy is deleted.");
    }
}
