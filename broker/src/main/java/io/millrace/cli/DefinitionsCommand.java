package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace definitions}, with a method for each of its commands. */
@Command(name = "definitions", description = "Export or import users, policies, queues, exchanges and bindings.")
public final class DefinitionsCommand {
    private record Imported(List<String> skipped) {}

    @Command(
            description =
                    "Print the definitions of the cluster, password hashes included, or with --vhost those of one.",
            footer = {"%nExample:", "  millrace definitions export > definitions.json"})
    void export(@Mixin Managing api) throws InterruptedException {
        byte[] answer = api.get(api.among("definitions"));
        if (api.out().wantsJson()) {
            api.out().json(answer);
        } else {
            Managing.parse(answer)
                    .toPrettyString()
                    .lines()
                    .forEach(line -> api.out().json(line.getBytes(UTF_8)));
        }
        if (api.out().isBroken()) {
            throw new IllegalStateException("could not write all of the definitions");
        }
    }

    @Command(
            name = "import",
            description =
                    "Add a file's definitions to the cluster, or with --vhost to one. A bad file changes nothing.",
            footer = {"%nExample:", "  millrace definitions import definitions.json"})
    void take(
            @Mixin Managing api,
            @Parameters(paramLabel = "FILE", description = "An export of RabbitMQ or Millrace.") Path file)
            throws InterruptedException {
        List<String> skipped = Managing.parse(api.call("POST", api.among("definitions"), read(file)))
                .path("skipped")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        api.out()
                .either(
                        new Imported(skipped),
                        skipped.isEmpty() ? "All is imported." : "The file is imported, but for these:");
        if (!api.out().wantsJson()) {
            skipped.forEach(remark -> api.out().line("  " + remark));
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new IllegalStateException(
                    "cannot read " + file + ": " + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()),
                    e);
        }
    }
}
