package io.millrace.protocol.aws.sqs;

import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Ids;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The entries of a batch request, and what has become of each. */
final class Batch {
    private static final int MAX_ENTRIES = 10;

    private static final Shape FAILED = Shape.list("Failed", "BatchResultErrorEntry");

    /** The names of one action's lists. */
    record Shapes(Shape entries, Shape successful) {
        static Shapes of(String action) {
            return new Shapes(
                    Shape.list("Entries", action + "RequestEntry"), Shape.list("Successful", action + "ResultEntry"));
        }
    }

    /** An entry that has been read. */
    record Item<T>(String id, T value) {}

    private final Shapes shapes;
    private final List<Item<Input>> entries = new ArrayList<>();
    private final List<Item<Result>> successes = new ArrayList<>();
    private final List<Item<AwsException>> failures = new ArrayList<>();

    /** Refuses a batch whose entries cannot be answered one by one. */
    Batch(Input input, Shapes shapes) {
        this.shapes = shapes;
        List<Input> given = input.structures(shapes.entries());
        if (given.isEmpty()) {
            throw SqsErrors.prefixed(
                    "EmptyBatchRequest",
                    "There should be at least one " + shapes.entries().path() + " in the request.");
        }
        if (given.size() > MAX_ENTRIES) {
            throw SqsErrors.prefixed(
                    "TooManyEntriesInBatchRequest",
                    "Maximum number of entries per request are " + MAX_ENTRIES + ". You have sent " + given.size()
                            + ".");
        }
        for (Input entry : given) {
            entries.add(new Item<>(newId(entry.text("Id")), entry));
        }
    }

    List<Item<Input>> entries() {
        return entries;
    }

    /** Returns the entries that the reader has not refused. */
    <T> List<Item<T>> read(Function<Input, T> reader) {
        List<Item<T>> items = new ArrayList<>(entries.size());
        for (Item<Input> entry : entries) {
            try {
                items.add(new Item<>(entry.id(), reader.apply(entry.value())));
            } catch (AwsException e) {
                failures.add(new Item<>(entry.id(), e));
            }
        }
        return items;
    }

    /** Takes the outcome of each entry that was read, which may also be a refusal. */
    <T, F> Result finish(List<Item<T>> items, List<F> fates, BiFunction<T, F, Result> outcome) {
        for (int i = 0; i < items.size(); i++) {
            Item<T> item = items.get(i);
            try {
                successes.add(new Item<>(item.id(), outcome.apply(item.value(), fates.get(i))));
            } catch (AwsException e) {
                failures.add(new Item<>(item.id(), e));
            }
        }
        return this::write;
    }

    /** For a batch of which no entry could be read. */
    CompletableFuture<Result> allFailed(SqsQueue queue) {
        queue.requireFresh();
        return CompletableFuture.completedFuture(this::write);
    }

    private void write(Output out) {
        out.structures(
                shapes.successful(), successes, (item, entry) -> item.value().write(entry.text("Id", item.id())));
        out.structures(
                FAILED,
                failures,
                (item, entry) -> entry.text("Id", item.id())
                        .flag("SenderFault", item.value().isSendersFault())
                        .text("Code", item.value().code())
                        .text("Message", item.value().text()));
    }

    private String newId(@Nullable String id) {
        if (id == null || !Ids.isEntryId(id)) {
            throw SqsErrors.prefixed(
                    "InvalidBatchEntryId",
                    "A batch entry id can only contain alphanumeric characters, hyphens and underscores."
                            + " It can be at most 80 letters long.");
        }
        for (Item<Input> earlier : entries) {
            if (earlier.id().equals(id)) {
                throw SqsErrors.prefixed("BatchEntryIdsNotDistinct", "Id " + id + " repeated.");
            }
        }
        return id;
    }
}
