package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace exchange}, with a method for each of its commands. */
@Command(name = "exchange", description = "List, declare or delete exchanges.")
public final class ExchangeCommand {
    @Command(
            description = "List the exchanges.",
            footer = {"%nExample:", "  millrace exchange list"})
    void list(@Mixin Managing api) throws InterruptedException {
        api.list(
                api.among("exchanges"),
                new Table("VHOST", "EXCHANGE", "TYPE", "FEATURES", "POLICY", "ARGUMENTS"),
                (table, exchange) -> table.row(
                        exchange.path("vhost").asText(),
                        nameOf(exchange.path("name")),
                        exchange.path("type").asText(),
                        Words.orDash(String.join(
                                " ",
                                Stream.of("durable", "auto_delete", "internal")
                                        .filter(feature ->
                                                exchange.path(feature).asBoolean())
                                        .toList())),
                        Words.orDash(exchange.path("policy").asText()),
                        Managing.pairs(exchange.path("arguments"))));
    }

    @Command(
            description = "Make a durable exchange, unless the same one exists.",
            footer = {"%nExample:", "  millrace exchange declare events --type topic"})
    void declare(
            @Mixin Managing api,
            @Parameters(paramLabel = "EXCHANGE", description = "Its name.") String name,
            @Option(
                            names = "--type",
                            paramLabel = "TYPE",
                            defaultValue = "direct",
                            description =
                                    "direct (the default), fanout, topic, headers, x-consistent-hash or x-delayed-message.")
                    String type,
            @Option(names = "--internal", description = "Only other exchanges may route to it.") boolean internal,
            @Mixin ArgumentFlags arguments)
            throws InterruptedException {
        JsonNode body = Managing.object()
                .put("type", type)
                .put("durable", true)
                .put("internal", internal)
                .set("arguments", arguments.toJson());
        api.change("PUT", api.in("exchanges", name), body, "The exchange is declared.");
    }

    @Command(
            description = "Delete an exchange and its bindings.",
            footer = {"%nExample:", "  millrace exchange delete events --if-unused"})
    void delete(
            @Mixin Managing api,
            @Parameters(paramLabel = "EXCHANGE", description = "Its name.") String name,
            @Option(names = "--if-unused", description = "Only if nothing is bound to it.") boolean ifUnused)
            throws InterruptedException {
        api.delete(api.in("exchanges", name) + new Query().with("if-unused", ifUnused), "The exchange is deleted.");
    }

    private static String nameOf(JsonNode exchange) {
        return exchange.asText().isEmpty() ? "amq.default" : exchange.asText();
    }
}
