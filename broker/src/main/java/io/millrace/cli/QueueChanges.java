package io.millrace.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of {@code millrace queue} that make, empty or delete one. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class QueueChanges {
    abstract static class Change implements Callable<Integer> {
        @Mixin
        Managing api;

        @Parameters(paramLabel = "QUEUE", description = "Its name.")
        private String name;

        abstract void apply(String path) throws InterruptedException;

        @Override
        public Integer call() throws InterruptedException {
            apply(api.in("queues", name));
            return 0;
        }
    }

    @Command(
            name = "declare",
            description = "Make a durable queue or a stream, unless the same one exists.",
            footer = {"%nExample:", "  millrace queue declare orders --type quorum -a x-delivery-limit=5"})
    static final class Declare extends Change {
        @Option(
                names = "--type",
                paramLabel = "TYPE",
                description = "classic, quorum or stream. Default: that of the vhost.")
        private @Nullable String type;

        @Mixin
        private ArgumentFlags arguments;

        @Override
        void apply(String path) throws InterruptedException {
            ObjectNode all =
                    type == null ? arguments.toJson() : arguments.toJson().put("x-queue-type", type);
            api.change(
                    "PUT",
                    path,
                    Managing.object().put("durable", true).set("arguments", all),
                    "The queue is declared.");
        }
    }

    @Command(
            name = "delete",
            description = "Delete a queue or a stream, and its messages.",
            footer = {"%nExample:", "  millrace queue delete orders --if-empty"})
    static final class Delete extends Change {
        @Option(names = "--if-empty", description = "Only if it has no messages.")
        private boolean ifEmpty;

        @Option(names = "--if-unused", description = "Only if it has no consumers.")
        private boolean ifUnused;

        @Override
        void apply(String path) throws InterruptedException {
            api.delete(
                    path + new Query().with("if-empty", ifEmpty).with("if-unused", ifUnused), "The queue is deleted.");
        }
    }

    @Command(
            name = "purge",
            description = "Delete a queue's messages, except those in flight.",
            footer = {"%nExample:", "  millrace queue purge orders"})
    static final class Purge extends Change {
        @Override
        void apply(String path) throws InterruptedException {
            api.delete(path + "/contents", "The queue is purged.");
        }
    }

    private QueueChanges() {}
}
