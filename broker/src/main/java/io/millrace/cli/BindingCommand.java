package io.millrace.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace binding}, with a method for each of its commands. */
@Command(name = "binding", description = "List, add or remove the bindings that route from exchanges.")
public final class BindingCommand {
    @SuppressWarnings("NullAway.Init") // Picocli sets the fields.
    static final class Binding {
        @Parameters(index = "0", paramLabel = "EXCHANGE", description = "Where messages come from.")
        private String source;

        @Parameters(index = "1", paramLabel = "DESTINATION", description = "The queue or stream that they go to.")
        private String destination;

        @Parameters(
                index = "2",
                arity = "0..1",
                paramLabel = "KEY",
                description = "The routing key or pattern. Default: empty.")
        private String key = "";

        @Option(names = "--to-exchange", description = "The destination is an exchange.")
        private boolean toExchange;

        @Mixin
        private ArgumentFlags arguments;

        String path(Managing api) {
            return api.in("bindings", "e", source, toExchange ? "e" : "q", destination);
        }
    }

    @Command(
            description = "List the bindings, without those that each queue has from the default exchange.",
            footer = {"%nExample:", "  millrace binding list --vhost shop"})
    void list(@Mixin Managing api) throws InterruptedException {
        List<JsonNode> bindings = Managing.parse(api.get(api.among("bindings")))
                .valueStream()
                .filter(binding -> !binding.path("source").asText().isEmpty())
                .toList();
        api.show(
                Managing.object().arrayNode().addAll(bindings),
                new Table("VHOST", "EXCHANGE", "KEY", "TO", "DESTINATION", "ARGUMENTS"),
                (table, binding) -> table.row(
                        binding.path("vhost").asText(),
                        binding.path("source").asText(),
                        binding.path("routing_key").asText(),
                        binding.path("destination_type").asText(),
                        binding.path("destination").asText(),
                        Managing.pairs(binding.path("arguments"))));
    }

    @Command(
            description = "Add a binding, unless it exists.",
            footer = {"%nExample:", "  millrace binding add events orders 'order.*'"})
    void add(@Mixin Managing api, @Mixin Binding binding) throws InterruptedException {
        JsonNode body = Managing.object().put("routing_key", binding.key).set("arguments", binding.arguments.toJson());
        api.change("POST", binding.path(api), body, "The binding is added.");
    }

    @Command(
            description = "Remove the binding that has this key and these arguments.",
            footer = {"%nExample:", "  millrace binding remove events orders 'order.*'"})
    void remove(@Mixin Managing api, @Mixin Binding binding) throws InterruptedException {
        JsonNode found = Managing.parse(api.get(binding.path(api)))
                .valueStream()
                .filter(each -> each.path("routing_key").asText().equals(binding.key))
                .filter(each -> each.path("arguments").equals(binding.arguments.toJson()))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "there is no such binding; 'millrace binding list' shows their keys and arguments"));
        api.delete(
                binding.path(api) + "/"
                        + Managing.segment(found.path("properties_key").asText()),
                "The binding is removed.");
    }
}
