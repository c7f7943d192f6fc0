package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace user}, with a method for each of its commands. */
@Command(name = "user", description = "List, add, change or remove users.")
public final class UserCommand {
    private static final String USERS = "users";
    private static final String TAGS = "Any of administrator, monitoring, policymaker, management and impersonator.";

    /** What is null stays as it is. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Change(@Nullable String password, @Nullable String tags) {}

    static final class NewPassword {
        @Option(names = "--ask-password", description = "Read it from the terminal, or as a line of standard input.")
        private boolean isAsked;

        @Option(names = "--new-password", paramLabel = "TEXT", description = "Other users of this machine can see it.")
        private @Nullable String text;

        @Option(names = "--no-password", description = "For a user who has only certificates or access keys.")
        private boolean isNone;

        /** Empty for none. */
        String read() throws IOException {
            String password = isAsked ? ask() : text;
            if (!isNone && (password == null || password.isEmpty())) {
                throw new IllegalStateException(
                        "the new password is empty; for a user without one, give --no-password");
            }
            return password == null ? "" : password;
        }

        @SuppressWarnings("SystemConsoleNull") // In Java 17 it is null without a terminal.
        private static @Nullable String ask() throws IOException {
            Console console = System.console();
            if (console == null) {
                return new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            }
            char[] typed = console.readPassword("New password: ");
            return typed == null ? null : new String(typed);
        }
    }

    @Command(description = "List the users, with their tags.")
    void list(@Mixin AccessClient api) throws InterruptedException {
        List<JsonNode> users = api.list(USERS);
        users.forEach(user -> ((ObjectNode) user).retain("name", "tags"));
        api.show(users, new Table("USER", "TAGS"), "name", "tags");
    }

    @Command(
            description = "Add a user, who has no permissions yet.",
            footer = {"%nExample:", "  millrace user add billing --ask-password"})
    void add(
            @Parameters(paramLabel = "USER", description = "The name.") String name,
            @ArgGroup(multiplicity = "1") NewPassword password,
            @Option(names = "--tags", paramLabel = "TAG,...", description = TAGS) @Nullable String tags,
            @Mixin AccessClient api)
            throws IOException, InterruptedException {
        if (api.has(USERS, name)) {
            throw new IllegalStateException("there is a user '" + name + "' already; see 'millrace user change'");
        }
        api.put(new Change(password.read(), tags), USERS, name);
        api.report("Added the user '" + name + "'.");
    }

    @Command(
            description = "Give a user another password, or other tags. Open connections go on.",
            footer = {"%nExample:", "  millrace user change prometheus --tags monitoring"})
    void change(
            @Parameters(paramLabel = "USER", description = "The name.") String name,
            @ArgGroup @Nullable NewPassword password,
            @Option(names = "--tags", paramLabel = "TAG,...", description = TAGS) @Nullable String tags,
            @Mixin AccessClient api)
            throws IOException, InterruptedException {
        if (password == null && tags == null) {
            throw new IllegalStateException("nothing to change; give --tags or a new password");
        }
        if (!api.has(USERS, name)) {
            throw new IllegalStateException("there is no user '" + name + "'");
        }
        api.put(new Change(password == null ? null : password.read(), tags), USERS, name);
        api.report("Changed the user '" + name + "'.");
    }

    @Command(description = "Remove a user, and end that user's connections.")
    void remove(@Parameters(paramLabel = "USER", description = "The name.") String name, @Mixin AccessClient api)
            throws InterruptedException {
        api.delete(USERS, name);
        api.report("Removed the user '" + name + "'.");
    }
}
