package io.millrace.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code millrace key}, with a method for each of its commands. */
@Command(name = "key", description = "List, add or remove the access keys with which AWS clients sign.")
public final class KeyCommand {
    private static final String KEYS = "access-keys";

    record AnyKey() {}

    record Key(String id, String secret) {}

    @Command(description = "List a user's access keys, without their secrets.")
    void list(@Parameters(paramLabel = "USER", description = "The name.") String user, @Mixin AccessClient api)
            throws InterruptedException {
        api.show(api.list("users", user, KEYS), new Table("ACCESS KEY"), "id");
    }

    @Command(
            description = "Make an access key, and print it as variables. The secret is not shown again.",
            footer = {"%nExample:", "  export $(millrace key add billing)"})
    void add(@Parameters(paramLabel = "USER", description = "The name.") String user, @Mixin AccessClient api)
            throws InterruptedException {
        Key key = api.post(new AnyKey(), Key.class, "users", user, KEYS);
        if (api.out().wantsJson()) {
            api.out().json(key);
        } else {
            api.out().line("AWS_ACCESS_KEY_ID=" + key.id());
            api.out().line("AWS_SECRET_ACCESS_KEY=" + key.secret());
        }
    }

    @Command(description = "Remove an access key.")
    void remove(
            @Parameters(index = "0", paramLabel = "USER", description = "The name.") String user,
            @Parameters(index = "1", paramLabel = "KEY", description = "Its id.") String id,
            @Mixin AccessClient api)
            throws InterruptedException {
        api.delete("users", user, KEYS, id);
        api.report("Removed the access key " + id + ".");
    }
}
