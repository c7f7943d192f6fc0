package io.millrace.cli;

import io.millrace.codec.PathSegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that show figures share. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class FigureFlags {
    @Mixin
    private ClientFlags flags;

    @Option(names = "--vhost", paramLabel = "NAME", description = "Default: all in a list, and otherwise /.")
    private @Nullable String host;

    /** The start of a list's query. */
    Query among() {
        return new Query().with("vhost", host);
    }

    /** The two segments that name one thing. */
    String at(String name) {
        return "/" + PathSegment.escape(Objects.requireNonNullElse(host, "/")) + "/" + PathSegment.escape(name);
    }

    <T extends Record> T get(String path, Class<T> type) throws InterruptedException {
        AdminClient client = flags.client();
        return client.call(client.request(path).GET(), type);
    }

    <T extends Record> void show(String path, Class<T> type, Output out, Consumer<T> forPeople)
            throws InterruptedException {
        T answer = get(path, type);
        if (out.wantsJson()) {
            out.json(answer);
        } else {
            forPeople.accept(answer);
        }
    }
}
