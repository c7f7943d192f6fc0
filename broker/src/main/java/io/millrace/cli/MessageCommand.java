package io.millrace.cli;

import io.millrace.admin.browse.MessageApi;
import io.millrace.admin.browse.MessageReport;
import io.millrace.codec.PathSegment;
import io.millrace.engine.command.queue.Repair;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace message}, with a method for each of its commands. */
@Command(name = "message", description = "Show, delete, move, retry or redrive messages of a queue.")
public final class MessageCommand {
    @Command(
            description = "Show one message in full.",
            footer = {"%nExample:", "  millrace message show orders.dead 0:17"})
    void show(
            @Mixin Subject subject,
            @Parameters(index = "1", paramLabel = "REF", description = "As 'millrace queue browse' names it.")
                    String ref,
            @Mixin Output out)
            throws InterruptedException {
        MessageReport message = subject.client()
                .get(
                        "messages/" + PathSegment.escape(ref)
                                + new Query().with("body_bytes", MessageApi.MAX_BODY_BYTES),
                        MessageReport.class);
        if (out.wantsJson()) {
            out.json(message);
            return;
        }
        out.table(describe(message));
        out.line("");
        Words.body(message).lines().forEach(out::line);
    }

    @Command(
            description = "Delete messages for good.",
            footer = {
                "%nExamples:",
                "  millrace message delete orders.dead 0:17 0:18",
                "  millrace message delete emails --text newsletter"
            })
    void delete(@Mixin RepairFlags repair) throws InterruptedException {
        repair.run(Repair.Action.DELETE, "");
    }

    @Command(
            description = "Move messages to another queue, or to a stream.",
            footer = {"%nExample:", "  millrace message move orders --header customer=ada --to orders.held"})
    void move(
            @Option(names = "--to", required = true, paramLabel = "QUEUE", description = "Where they go.") String to,
            @Mixin RepairFlags repair)
            throws InterruptedException {
        repair.run(Repair.Action.MOVE, to);
    }

    @Command(
            description = "End the delay or back-off of messages, so that they go now.",
            footer = {"%nExample:", "  millrace message retry payments --state delayed"})
    void retry(@Mixin RepairFlags repair) throws InterruptedException {
        repair.run(Repair.Action.RETRY, "");
    }

    @Command(
            description = "Move dead letters back to where each came from.",
            footer = {
                "%nExamples:",
                "  millrace message redrive orders.dead --id order-17",
                "  millrace message redrive payments.dead --reason delivery_limit --rate 100"
            })
    void redrive(@Mixin RepairFlags repair) throws InterruptedException {
        repair.run(Repair.Action.REDRIVE, "");
    }

    private static Table describe(MessageReport message) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put(
                "state",
                Words.of(message.state())
                        + (message.dueMillis() == 0 ? "" : " until " + Words.time(message.dueMillis())));
        facts.put("time", Words.time(message.timeMillis()));
        facts.put("id", message.id());
        facts.put("correlation id", message.correlationId());
        facts.put("content type", message.contentType());
        facts.put("reply to", message.replyTo());
        facts.put("exchange", message.exchange());
        facts.put("routing key", message.routingKey());
        facts.put("priority", message.priority() == 0 ? "" : String.valueOf(message.priority()));
        facts.put("returns", message.returns() == 0 ? "" : String.valueOf(message.returns()));
        facts.put(
                "cause", message.reason() + (message.source().isEmpty() ? "" : " in queue '" + message.source() + "'"));
        facts.put("error", message.error());
        facts.put("bytes", Words.count(message.bodySize()));
        message.headers()
                .properties()
                .forEach(header ->
                        facts.put("header " + header.getKey(), header.getValue().toString()));
        facts.values().removeIf(String::isEmpty);
        Table table = new Table("ref", message.ref());
        facts.forEach(table::row);
        return table;
    }
}
