package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace limit}, with a method for each of its commands. */
@Command(name = "limit", description = "List, set or remove the limits of users and virtual hosts.")
public final class LimitCommand {
    private static final String LIMITS = "max-connections, max-channels or max-queues.";

    record Count(long value) {}

    static final class Owner {
        @Option(names = "--for-user", paramLabel = "NAME", description = "A limit of this user.")
        private @Nullable String user;

        @Option(names = "--vhost", paramLabel = "NAME", description = "A limit of this virtual host.")
        private String host = "";

        String[] path(String limit) {
            return user == null
                    ? new String[] {"vhost-limits", host, limit}
                    : new String[] {"user-limits", user, limit};
        }

        String describe() {
            return user == null ? "vhost '" + host + "'" : "user '" + user + "'";
        }
    }

    @Command(description = "List the limits.")
    void list(@Mixin AccessClient api) throws InterruptedException {
        List<JsonNode> rows = new ArrayList<>();
        for (String kind : List.of("user-limits", "vhost-limits")) {
            for (JsonNode owner : api.list(kind)) {
                for (Map.Entry<String, JsonNode> limit : owner.path("value").properties()) {
                    rows.add(owner.<ObjectNode>deepCopy()
                            .put("limit", limit.getKey())
                            .set("value", limit.getValue()));
                }
            }
        }
        api.show(rows, new Table("USER", "VHOST", "LIMIT", ">VALUE"), "user", "vhost", "limit", "value");
    }

    @Command(
            description = "Set a limit, for the whole cluster. What is there already stays.",
            footer = {"%nExample:", "  millrace limit set max-connections 100 --for-user billing"})
    void set(
            @Parameters(index = "0", paramLabel = "LIMIT", description = LIMITS) String limit,
            @Parameters(index = "1", paramLabel = "COUNT", description = "0 allows none.") long count,
            @ArgGroup(multiplicity = "1") Owner owner,
            @Mixin AccessClient api)
            throws InterruptedException {
        if (count < 0) {
            throw new IllegalStateException("a limit is 0 or more; see 'millrace limit remove'");
        }
        api.put(new Count(count), owner.path(limit));
        api.report("Set " + limit + " of " + owner.describe() + " to " + count + ".");
    }

    @Command(description = "Remove a limit.")
    void remove(
            @Parameters(paramLabel = "LIMIT", description = LIMITS) String limit,
            @ArgGroup(multiplicity = "1") Owner owner,
            @Mixin AccessClient api)
            throws InterruptedException {
        api.delete(owner.path(limit));
        api.report("Removed " + limit + " of " + owner.describe() + ".");
    }
}
