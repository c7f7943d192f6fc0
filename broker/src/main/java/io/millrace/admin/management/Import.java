package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.admin.Broker;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Json;
import io.millrace.admin.Request;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.policy.ImportDefinitions;
import io.millrace.node.Authenticator;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one file of definitions to the engine, and adds to each remark the line that it is about. */
record Import(byte[] file, Map<String, ParameterComponent> components, Authenticator authenticator) {
    private static final int MAX_REMARKS = 1_000;
    private static final Pattern PLACE = Pattern.compile("(\\w+)\\[(\\d+)]");

    /** @param host null for a file of the whole cluster */
    CompletableFuture<List<String>> forRequest(Broker broker, Request request, @Nullable String host) {
        return carryOut(
                broker,
                request.connect(Connect.NO_HOST),
                () -> new DefinitionsFile(parse(), components, request, host),
                null);
    }

    CompletableFuture<List<String>> atStart(Broker broker, String administrator, boolean keepsLogin) {
        return carryOut(
                        broker,
                        new Connect(Connect.NO_HOST, administrator),
                        () -> new DefinitionsFile(parse(), components, null, null),
                        keepsLogin ? administrator : null)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure.getCause() instanceof HttpRefusal refusal
                                ? new IllegalArgumentException(reasonOf(refusal))
                                : failure));
    }

    private CompletableFuture<List<String>> carryOut(
            Broker broker, Connect client, Supplier<DefinitionsFile> reading, @Nullable String protectedUser) {
        return completedFuture(reading)
                .thenApply(Supplier::get)
                .thenCompose(definitions -> {
                    ImportDefinitions request = definitions.toRequest(authenticator, protectedUser);
                    List<String> skipped = definitions.skipped();
                    return broker.ask(client, caller -> caller.call(request))
                            .thenApplyAsync(result -> locate(Stream.concat(skipped.stream(), result.skipped().stream())
                                    .toList()));
                })
                .exceptionallyComposeAsync(failure -> CompletableFuture.failedFuture(explain(failure)));
    }

    private Input parse() {
        if (file.length == 0) {
            throw Shapes.badRequest("the file is empty");
        }
        return Input.ofFile(file);
    }

    private Throwable explain(Throwable failure) {
        if (failure.getCause() instanceof HttpRefusal refusal
                && !refusal.response().status().equals(HttpResponseStatus.SERVICE_UNAVAILABLE)
                && !refusal.response().status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            return Shapes.badRequest(locate(List.of(reasonOf(refusal))).get(0));
        }
        return failure;
    }

    private List<String> locate(List<String> remarks) {
        Map<String, List<Integer>> lines = remarks.isEmpty() ? Map.of() : linesOfEntries();
        Stream<String> located = remarks.stream().limit(MAX_REMARKS).map(remark -> {
            Matcher place = PLACE.matcher(remark);
            List<Integer> section = place.lookingAt() ? lines.getOrDefault(place.group(1), List.of()) : List.of();
            return section.isEmpty() ? remark : "line " + section.get(Integer.parseInt(place.group(2))) + ": " + remark;
        });
        int more = remarks.size() - MAX_REMARKS;
        return Stream.concat(located, more > 0 ? Stream.of("and " + more + " more") : Stream.empty())
                .toList();
    }

    /** Where each entry of each section starts. */
    private Map<String, List<Integer>> linesOfEntries() {
        Map<String, List<Integer>> lines = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(file)) {
            parser.nextToken();
            for (String section = parser.nextFieldName(); section != null; section = parser.nextFieldName()) {
                if (parser.nextToken() != JsonToken.START_ARRAY) {
                    parser.skipChildren();
                    continue;
                }
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    lines.computeIfAbsent(section, absent -> new ArrayList<>())
                            .add(parser.currentTokenLocation().getLineNr());
                    parser.skipChildren();
                }
            }
            return lines;
        } catch (IOException notJson) {
            // The remark on such a file has its line already.
            return Map.of();
        }
    }

    static String reasonOf(HttpRefusal refusal) {
        return Json.tree(new String(refusal.response().body(), UTF_8))
                .path("reason")
                .asText();
    }
}
