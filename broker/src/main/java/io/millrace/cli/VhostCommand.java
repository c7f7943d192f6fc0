package io.millrace.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace vhost}, with a method for each of its commands. */
@Command(name = "vhost", description = "List, add or remove virtual hosts.")
public final class VhostCommand {
    private static final String HOSTS = "vhosts";

    record Profile(String description, String tags, String defaultQueueType) {}

    static final class ProfileFlags {
        @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
        private String description = "";

        @Option(names = "--tags", paramLabel = "TAG,...", description = "Labels of your own.")
        private String tags = "";

        @Option(names = "--default-queue-type", paramLabel = "TYPE", description = "Default: classic.")
        private String defaultQueueType = "";
    }

    @Command(description = "List the virtual hosts.")
    void list(@Mixin AccessClient api) throws InterruptedException {
        Table table = new Table("VHOST", "QUEUE TYPE", "TAGS", "DESCRIPTION");
        api.show(api.list(HOSTS), table, "name", "default_queue_type", "tags", "description");
    }

    @Command(
            description = "Add a virtual host, in which you get every right.",
            footer = {"%nExample:", "  millrace vhost add staging"})
    void add(
            @Parameters(paramLabel = "VHOST", description = "The name.") String name,
            @Mixin ProfileFlags flags,
            @Mixin AccessClient api)
            throws InterruptedException {
        if (api.has(HOSTS, name)) {
            throw new IllegalStateException("there is a vhost '" + name + "' already");
        }
        api.put(new Profile(flags.description, flags.tags, flags.defaultQueueType), HOSTS, name);
        api.report("Added the vhost '" + name + "'.");
    }

    @Command(description = "Remove a virtual host with all its messages, and end its connections.")
    void remove(@Parameters(paramLabel = "VHOST", description = "The name.") String name, @Mixin AccessClient api)
            throws InterruptedException {
        api.delete(HOSTS, name);
        api.report("Removed the vhost '" + name + "'.");
    }
}
