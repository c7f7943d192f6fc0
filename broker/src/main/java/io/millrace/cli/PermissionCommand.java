package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace permission}, with a method for each of its commands. */
@Command(name = "permission", description = "List, set or remove what users may do in virtual hosts.")
public final class PermissionCommand {
    private static final String PLAIN = "permissions";
    private static final String TOPIC = "topic-permissions";

    record Names(String configure, String write, String read) {}

    record Keys(String exchange, String write, String read) {}

    @SuppressWarnings("NullAway.Init") // Picocli sets the fields.
    static final class Holder {
        @Parameters(index = "0", paramLabel = "USER", description = "Whose it is.")
        private String user;

        @Option(names = "--vhost", paramLabel = "NAME", description = "Default: /.")
        private String host = "/";

        @Option(
                names = "--exchange",
                paramLabel = "NAME",
                description = "Means the permission for this exchange's routing keys.")
        private @Nullable String exchange;

        String describe() {
            return "the permission of '" + user + "' " + (exchange == null ? "" : "for exchange '" + exchange + "' ")
                    + "in vhost '" + host + "'";
        }
    }

    static final class Patterns {
        @Option(names = "--configure", paramLabel = "REGEX", description = "What the user may create and delete.")
        private String configure = "";

        @Option(names = "--write", paramLabel = "REGEX", description = "What the user may send to.")
        private String write = "";

        @Option(names = "--read", paramLabel = "REGEX", description = "What the user may receive from.")
        private String read = "";
    }

    @Command(description = "List the permissions of all users, or of one.")
    void list(
            @Parameters(arity = "0..1", paramLabel = "USER", description = "Default: all.") @Nullable String user,
            @Mixin AccessClient api)
            throws InterruptedException {
        List<JsonNode> all = new ArrayList<>();
        for (String kind : List.of(PLAIN, TOPIC)) {
            all.addAll(user == null ? api.list(kind) : api.list("users", user, kind));
        }
        Table table = new Table("USER", "VHOST", "EXCHANGE", "CONFIGURE", "WRITE", "READ");
        api.show(all, table, "user", "vhost", "exchange", "configure", "write", "read");
    }

    @Command(
            description = "Replace a user's permission in a virtual host. A pattern that is left out matches nothing.",
            footer = {
                "%nExample:",
                "  millrace permission set billing --configure '^billing' --read '^(billing|orders)'"
            })
    void set(@Mixin Holder holder, @Mixin Patterns patterns, @Mixin AccessClient api) throws InterruptedException {
        // The route's own refusal is RabbitMQ's, which does not say which of the two is missing.
        api.list("users", holder.user, PLAIN);
        api.list("vhost-limits", holder.host);
        if (holder.exchange == null) {
            api.put(new Names(patterns.configure, patterns.write, patterns.read), PLAIN, holder.host, holder.user);
        } else if (patterns.configure.isEmpty()) {
            api.put(new Keys(holder.exchange, patterns.write, patterns.read), TOPIC, holder.host, holder.user);
        } else {
            throw new IllegalStateException("with --exchange there are only --write and --read");
        }
        api.report("Set " + holder.describe() + ".");
    }

    @Command(description = "Shut a user out of a virtual host, or with --exchange lift the limit on routing keys.")
    void remove(@Mixin Holder holder, @Mixin AccessClient api) throws InterruptedException {
        if (holder.exchange == null) {
            api.delete(PLAIN, holder.host, holder.user);
        } else {
            api.delete(TOPIC, holder.host, holder.user, holder.exchange);
        }
        api.report("Removed " + holder.describe() + ".");
    }
}
