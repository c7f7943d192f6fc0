package io.millrace.admin.management;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.admin.HttpRefusal;
import io.millrace.admin.Response;
import io.millrace.codec.regex.NamePattern;
import io.millrace.engine.view.Catalog;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Filters, sorts and pages a list as the query asks. Unless it is sorted by a field, only the things on the page are looked up.
 *
 * @param nameOf what the filter sees of a key
 * @param lookUp runs on the engine's thread, and gives nothing for what has gone
 */
record Listing<K, V>(
        Errand errand,
        Function<K, String> nameOf,
        BiFunction<Catalog, K, List<V>> lookUp,
        BiFunction<K, V, ObjectNode> shape) {
    private static final int USUAL_PAGE_SIZE = 100;
    private static final int MAX_PAGE_SIZE = 500;
    private static final int MAX_COLUMNS = 100;
    private static final Duration MAX_FILTER_TIME = Duration.ofSeconds(2);

    /** What is absent comes first, then numbers, then all else by its text. */
    private static final Comparator<JsonNode> BY_VALUE = Comparator.comparing(
                    (JsonNode value) -> !value.isMissingNode())
            .thenComparing(value -> !value.isNumber())
            .thenComparingDouble(JsonNode::doubleValue)
            .thenComparing(value -> value.isNumber() ? "" : value.asText());

    private record Ranked<K>(K key, JsonNode value) {}

    /** For things that are known already. */
    static <K> CompletableFuture<Response> of(
            Errand errand, List<K> all, Function<K, String> nameOf, Function<K, ObjectNode> shape) {
        return of(errand, nameOf, shape).answer(all);
    }

    static CompletableFuture<Response> of(Errand errand, List<ObjectNode> all) {
        return of(errand, all, each -> each.path("name").asText(), each -> each);
    }

    static <K> Listing<K, K> of(Errand errand, Function<K, String> nameOf, Function<K, ObjectNode> shape) {
        return new Listing<>(errand, nameOf, (catalog, key) -> List.of(key), (key, same) -> shape.apply(key));
    }

    /** The answer for a single thing, which may be cut to some columns too. */
    static Response one(Errand errand, ObjectNode json) {
        return Shapes.ok(columns(errand).apply(json));
    }

    /** @param all in their usual order */
    CompletableFuture<Response> answer(List<K> all) {
        return answer(all, key -> "");
    }

    /** The filter also finds a thing by its alias, if it has one. */
    CompletableFuture<Response> answer(List<K> all, Function<K, String> aliasOf) {
        OptionalLong page = errand.request().number("page", 1, Integer.MAX_VALUE);
        int pageSize =
                (int) errand.request().number("page_size", 1, MAX_PAGE_SIZE).orElse(USUAL_PAGE_SIZE);
        return sort(filter(all, aliasOf))
                .thenCompose(keys -> LongAnswer.of(
                        errand,
                        out -> page.isEmpty()
                                ? writeAll(out, keys)
                                : writePage(out, keys, page.getAsLong(), pageSize, all.size())));
    }

    private CompletableFuture<?> writeAll(LongAnswer out, List<K> keys) {
        UnaryOperator<ObjectNode> columns = columns(errand);
        out.openArray();
        return errand.walk(keys, lookUp, (key, found) -> out.item(columns.apply(shape.apply(key, found))))
                .thenRun(out::closeArray);
    }

    private CompletableFuture<?> writePage(LongAnswer out, List<K> keys, long page, int pageSize, int total) {
        int pageCount = (keys.size() + pageSize - 1) / pageSize;
        if (page > Math.max(1, pageCount)) {
            throw new HttpRefusal(Response.json(
                    HttpResponseStatus.BAD_REQUEST,
                    Shapes.object()
                            .put("error", "page_out_of_range")
                            .put("reason", "there is no page " + page + " among " + pageCount)
                            .toString()));
        }
        int from = (int) (page - 1) * pageSize;
        UnaryOperator<ObjectNode> columns = columns(errand);
        List<JsonNode> items = new ArrayList<>();
        return errand.walk(
                        keys.subList(from, Math.min(keys.size(), from + pageSize)),
                        lookUp,
                        (key, found) -> items.add(columns.apply(shape.apply(key, found))))
                .thenRun(() -> {
                    out.openObject(Shapes.object()
                            .put("page", page)
                            .put("page_size", pageSize)
                            .put("page_count", pageCount)
                            .put("item_count", items.size())
                            .put("filtered_count", keys.size())
                            .put("total_count", total));
                    out.openArray("items");
                    items.forEach(out::item);
                    out.closeArray();
                    out.closeObject();
                });
    }

    private List<K> filter(List<K> all, Function<K, String> aliasOf) {
        String wanted = errand.request().parameter("name");
        if (wanted == null || wanted.isEmpty()) {
            return all;
        }
        String lowered = wanted.toLowerCase(Locale.ROOT);
        Predicate<String> test = errand.isSet("use_regex")
                ? compile(wanted)::isFoundIn
                : name -> name.toLowerCase(Locale.ROOT).contains(lowered);
        long startNanos = System.nanoTime();
        List<K> kept = new ArrayList<>();
        for (K key : all) {
            if (System.nanoTime() - startNanos > MAX_FILTER_TIME.toNanos()) {
                throw Shapes.badRequest(
                        "the search took over " + MAX_FILTER_TIME.toSeconds() + " s; use a simpler pattern");
            }
            String alias = aliasOf.apply(key);
            if (test.test(nameOf.apply(key)) || (!alias.isEmpty() && test.test(alias))) {
                kept.add(key);
            }
        }
        return kept;
    }

    private CompletableFuture<List<K>> sort(List<K> keys) {
        String field = errand.request().parameter("sort");
        if (field == null || field.isEmpty()) {
            return completedFuture(inDirection(keys));
        }
        List<Ranked<K>> ranked = new ArrayList<>();
        List<String> path = List.of(field.split("\\.", -1));
        if (field.equals("name")) {
            keys.forEach(key -> ranked.add(new Ranked<>(key, Shapes.text(nameOf.apply(key)))));
        }
        return errand.walk(
                        field.equals("name") ? List.of() : keys,
                        lookUp,
                        (key, found) -> ranked.add(new Ranked<>(key, follow(shape.apply(key, found), path))))
                .thenApply(done -> inDirection(ranked.stream()
                        .sorted(Comparator.comparing(Ranked::value, BY_VALUE))
                        .map(Ranked::key)
                        .toList()));
    }

    private List<K> inDirection(List<K> keys) {
        List<K> ordered = new ArrayList<>(keys);
        if (errand.isSet("sort_reverse")) {
            Collections.reverse(ordered);
        }
        return ordered;
    }

    private static NamePattern compile(String expression) {
        try {
            return NamePattern.ignoringCase(expression);
        } catch (IllegalArgumentException e) {
            throw Shapes.badRequest("name is not a usable regular expression: " + e.getMessage());
        }
    }

    private static UnaryOperator<ObjectNode> columns(Errand errand) {
        String names = errand.request().parameter("columns");
        if (names == null || names.isEmpty()) {
            return UnaryOperator.identity();
        }
        List<List<String>> paths = Stream.of(names.split(",", -1))
                .map(name -> List.of(name.split("\\.", -1)))
                .toList();
        if (paths.size() > MAX_COLUMNS) {
            throw Shapes.badRequest("columns may name " + MAX_COLUMNS + " fields");
        }
        return whole -> {
            ObjectNode part = Shapes.object();
            paths.forEach(path -> copy(whole, path, part));
            return part;
        };
    }

    private static void copy(ObjectNode whole, List<String> path, ObjectNode part) {
        JsonNode value = follow(whole, path);
        if (!value.isMissingNode()) {
            ObjectNode parent = part;
            for (String name : path.subList(0, path.size() - 1)) {
                parent = parent.withObjectProperty(name);
            }
            parent.set(path.get(path.size() - 1), value);
        }
    }

    private static JsonNode follow(JsonNode whole, List<String> path) {
        JsonNode value = whole;
        for (String name : path) {
            value = value.path(name);
        }
        return value;
    }
}
