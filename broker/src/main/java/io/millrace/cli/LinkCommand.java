package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.Json;
import io.millrace.codec.PathSegment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace link}. */
@Command(
        name = "link",
        description = "Carry messages to or from another broker.",
        footer = {"%nExample:", "  millrace link list"},
        subcommands = {
            LinkCommand.ListAll.class,
            LinkCommand.Add.class,
            LinkCommand.Remove.class,
            LinkCommand.Restart.class
        })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class LinkCommand {
    @Command(
            name = "list",
            description = "Show each link, and why it is down if it is.",
            footer = {"%nExample:", "  millrace link list --json"})
    static final class ListAll implements Callable<Integer> {
        @Mixin
        private ClientFlags flags;

        @Mixin
        private Output out;

        @Override
        public Integer call() throws InterruptedException {
            AdminClient client = flags.client();
            byte[] answer = client.call(client.request("/api/shovels").GET());
            if (out.wantsJson()) {
                out.json(answer);
                return ExitCode.OK;
            }
            Table table = new Table("VHOST", "NAME", "STATE", "NODE", "FROM", "TO", ">FORWARDED", ">PENDING", "REASON");
            for (JsonNode link : Json.tree(new String(answer, UTF_8))) {
                boolean isBlocked = link.path("blocked_status").asText().equals("blocked");
                table.row(
                        link.path("vhost").asText(),
                        link.path("name").asText(),
                        isBlocked ? "blocked" : link.path("state").asText(),
                        link.path("node").asText(),
                        end(link, "src_"),
                        end(link, "dest_"),
                        link.path("forwarded"),
                        link.path("pending"),
                        link.path("reason").asText());
            }
            out.table(table);
            return ExitCode.OK;
        }

        private static String end(JsonNode link, String prefix) {
            return (link.path(prefix + "uri").asText() + " "
                            + link.path(prefix + "queue")
                                    .asText(link.path(prefix + "exchange").asText()))
                    .strip();
        }
    }

    /** A command about one link. */
    abstract static class One implements Callable<Integer> {
        @Mixin
        private ClientFlags flags;

        @Mixin
        private Output out;

        @Parameters(paramLabel = "NAME", description = "The link.")
        private String name;

        @Option(
                names = "--vhost",
                paramLabel = "NAME",
                defaultValue = "/",
                description = "Its virtual host. Default: /.")
        private String virtualHost;

        record Done(String vhost, String name) {}

        /** Returns what to say. */
        abstract String change(AdminClient client, String path) throws InterruptedException;

        @Override
        public Integer call() throws InterruptedException {
            out.either(
                    new Done(virtualHost, name),
                    change(flags.client(), PathSegment.escape(virtualHost) + "/" + PathSegment.escape(name)));
            return ExitCode.OK;
        }

        String here() {
            return "amqp:///" + PathSegment.escape(virtualHost);
        }
    }

    @Command(
            name = "add",
            description = "Set up a link, or replace one.",
            footer = {"%nExample:", "  millrace link add orders --from amqp://user:password@old.example --queue orders"
            })
    static final class Add extends One {
        record Body(Map<String, Object> value) {}

        @Option(names = "--from", paramLabel = "URI", description = "The source. Default: this broker.")
        private @Nullable String from;

        @Option(names = "--queue", paramLabel = "NAME", description = "Move the messages of this queue.")
        private @Nullable String queue;

        @Option(
                names = "--stream-offset",
                paramLabel = "PLACE",
                description = "If that is a stream, where to start: first, next or an offset.")
        private @Nullable String start;

        @Option(names = "--exchange", paramLabel = "NAME", description = "Or copy those of this exchange.")
        private @Nullable String exchange;

        @Option(
                names = "--binding-key",
                paramLabel = "KEY",
                defaultValue = "#",
                description = "Which of them. Default: #.")
        private String bindingKey;

        @Option(names = "--to", paramLabel = "URI", description = "The destination. Default: this broker.")
        private @Nullable String to;

        @Option(
                names = "--to-queue",
                paramLabel = "NAME",
                description = "Default: a queue or exchange of the source's name.")
        private @Nullable String toQueue;

        @Option(names = "--to-exchange", paramLabel = "NAME", description = "Messages keep their routing keys.")
        private @Nullable String toExchange;

        @Option(names = "--once", description = "Remove the link when it has moved as many messages as wait now.")
        private boolean once;

        @Override
        String change(AdminClient client, String path) throws InterruptedException {
            Map<String, Object> value = new LinkedHashMap<>();
            value.put("src-uri", Objects.requireNonNullElse(from, here()));
            value.put("src-queue", queue);
            value.put("src-exchange", exchange);
            value.put("src-exchange-key", exchange == null ? null : bindingKey);
            if (start != null) {
                value.put(
                        "src-consumer-args",
                        Map.of("x-stream-offset", start.matches("\\d{1,18}") ? Long.valueOf(start) : start));
            }
            value.put("src-delete-after", once ? "queue-length" : null);
            value.put("dest-uri", Objects.requireNonNullElse(to, here()));
            value.put("dest-queue", toQueue != null || toExchange != null ? toQueue : queue);
            value.put("dest-exchange", toQueue != null || toExchange != null ? toExchange : exchange);
            value.values().removeIf(Objects::isNull);
            client.call(AdminClient.put(client.request("/api/parameters/shovel/" + path), new Body(value)));
            return "The link is set up; 'millrace link list' shows how it goes.";
        }
    }

    @Command(
            name = "remove",
            description = "Stop a link for good.",
            footer = {"%nExample:", "  millrace link remove orders"})
    static final class Remove extends One {
        @Override
        String change(AdminClient client, String path) throws InterruptedException {
            client.call(client.request("/api/shovels/vhost/" + path).DELETE());
            return "The link is removed.";
        }
    }

    @Command(
            name = "restart",
            description = "Make a link connect again.",
            footer = {"%nExample:", "  millrace link restart orders"})
    static final class Restart extends One {
        @Override
        String change(AdminClient client, String path) throws InterruptedException {
            client.call(
                    client.request("/api/shovels/vhost/" + path + "/restart").DELETE());
            return "The link starts again.";
        }
    }
}
