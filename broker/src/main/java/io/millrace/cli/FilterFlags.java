package io.millrace.cli;

import io.millrace.admin.browse.Criteria;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags that say which messages are meant. */
final class FilterFlags {
    @Option(
            names = "--state",
            paramLabel = "STATE",
            converter = Arguments.NotEmpty.class,
            description = "ready, in_flight, delayed or kept.")
    private String state = "";

    @Option(
            names = "--text",
            paramLabel = "TEXT",
            converter = Arguments.NotEmpty.class,
            description = "In the body, an id or a header, in either case.")
    private String text = "";

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            description = "A header with exactly this value.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--id",
            paramLabel = "ID",
            converter = Arguments.NotEmpty.class,
            description = "Its message id or correlation id.")
    private String id = "";

    @Option(
            names = "--reason",
            paramLabel = "WORD",
            converter = Arguments.NotEmpty.class,
            description = "Why it died, as 'millrace queue causes' gives it.")
    private String reason = "";

    @Option(
            names = "--source",
            paramLabel = "QUEUE",
            converter = Arguments.NotEmpty.class,
            description = "Where it died.")
    private String source = "";

    @Option(
            names = "--error",
            paramLabel = "TEXT",
            converter = Arguments.NotEmpty.class,
            description = "Its error, as 'millrace queue causes' gives it.")
    private String error = "";

    Criteria criteria() {
        return new Criteria(state, text, headers, id, reason, source, error);
    }

    Query query() {
        Query query = new Query()
                .with("state", state)
                .with("text", text)
                .with("id", id)
                .with("reason", reason)
                .with("source", source)
                .with("error", error);
        headers.forEach((name, value) -> query.with("header", name + "=" + value));
        return query;
    }
}
