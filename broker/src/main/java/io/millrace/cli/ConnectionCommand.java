package io.millrace.cli;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace connection}, with a method for each of its commands. */
@Command(name = "connection", description = "List or close the connections of clients.")
public final class ConnectionCommand {
    @Command(
            description = "List the connections of every node.",
            footer = {"%nExample:", "  millrace connection list"})
    void list(@Mixin Managing api) throws InterruptedException {
        api.list(
                pathOfAll(api),
                new Table("VHOST", "CONNECTION", "CLIENT", "USER", "PROTOCOL", "NODE", ">CHANNELS", "SINCE"),
                (table, connection) -> table.row(
                        connection.path("vhost").asText(),
                        connection.path("name").asText(),
                        Words.orDash(connection.path("user_provided_name").asText()),
                        connection.path("user").asText(),
                        connection.path("protocol").asText(),
                        connection.path("node").asText(),
                        connection.path("channels"),
                        Words.time(connection.path("connected_at").asLong())));
    }

    @Command(
            description = "Close a connection. What it has not acknowledged goes back to its queues.",
            footer = {"%nExample:", "  millrace connection close 10.0.0.7:51234"})
    void close(
            @Mixin Managing api,
            @Parameters(
                            paramLabel = "CONNECTION",
                            description = "Its name in the list, or the HOST:PORT that this starts with.")
                    String name)
            throws InterruptedException {
        List<String> matches = Managing.parse(api.get(pathOfAll(api) + "?columns=name"))
                .valueStream()
                .map(connection -> connection.path("name").asText())
                .filter(each -> each.equals(name) || each.startsWith(name + " -> "))
                .toList();
        if (matches.size() != 1) {
            throw new IllegalStateException((matches.isEmpty() ? "no connection has" : "several connections have")
                    + " that name; see 'millrace connection list'");
        }
        api.delete("connections/" + Managing.segment(matches.get(0)), "The connection is closed.");
    }

    private static String pathOfAll(Managing api) {
        return api.namesHost() ? api.in("vhosts") + "/connections" : "connections";
    }
}
