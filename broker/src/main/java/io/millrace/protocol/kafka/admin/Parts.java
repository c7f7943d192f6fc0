package io.millrace.protocol.kafka.admin;

import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** The parts of one request, each of which succeeds or fails alone. */
final class Parts {
    /** All that a request says about one thing. */
    record Part<K, T>(K key, List<T> items) {
        /** As in Kafka, a request that names a thing twice does nothing to it. */
        T only() {
            if (items.size() > 1) {
                throw Errors.INVALID_REQUEST.exception("the request names it more than once");
            }
            return items.get(0);
        }
    }

    private final List<CompletableFuture<Void>> started = new ArrayList<>();

    /** In the order of the request. */
    static <K, T> List<Part<K, T>> of(Collection<T> items, Function<T, K> key) {
        return items.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(same -> new Part<>(same.getKey(), same.getValue()))
                .toList();
    }

    /** The attempt may throw its failure, or have it in the future. */
    void start(Supplier<CompletableFuture<?>> attempt, Consumer<ApiError> onFailure) {
        started.add(
                KafkaErrors.outcome(CompletableFuture.completedFuture(attempt).thenCompose(Supplier::get))
                        .thenAccept(outcome -> {
                            if (outcome.isFailure()) {
                                onFailure.accept(outcome);
                            }
                        }));
    }

    /** Gives the response once every part has had its say in it. */
    <R> CompletableFuture<R> then(R response) {
        return ApiCall.all(started).thenApply(done -> response);
    }
}
