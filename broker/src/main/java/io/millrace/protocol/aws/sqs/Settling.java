package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The actions that take a receipt handle, each alone and in a batch. */
enum Settling {
    DELETE("DeleteMessageBatch"),
    CHANGE_VISIBILITY("ChangeMessageVisibilityBatch");

    private static final String HANDLE = "ReceiptHandle";
    private static final String TIMEOUT = "VisibilityTimeout";

    private record Wish(String handle, SettleLoans.Item item) {}

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of texts.
    private final Batch.Shapes shapes;

    Settling(String batchAction) {
        this.shapes = Batch.Shapes.of(batchAction);
    }

    CompletableFuture<Result> settleOne(AwsRequest request, SqsQueue queue) {
        Wish wish = read(request.input(), queue, request.nowMillis());
        return call(request, queue, List.of(wish.item()))
                .thenApply(result -> outcome(wish, result.fates().get(0), queue));
    }

    CompletableFuture<Result> settleBatch(AwsRequest request, SqsQueue queue) {
        Batch batch = new Batch(request.input(), shapes);
        List<Batch.Item<Wish>> wishes = batch.read(entry -> read(entry, queue, request.nowMillis()));
        if (wishes.isEmpty()) {
            return batch.allFailed(queue);
        }
        List<SettleLoans.Item> items = new ArrayList<>(wishes.size());
        wishes.forEach(wish -> items.add(wish.value().item()));
        return call(request, queue, items)
                .thenApply(result -> batch.finish(wishes, result.fates(), (wish, fate) -> outcome(wish, fate, queue)));
    }

    private static CompletableFuture<SettleLoans.Result> call(
            AwsRequest request, SqsQueue queue, List<SettleLoans.Item> items) {
        return request.caller().call(new SettleLoans(queue.ref(), !queue.isFifo(), items));
    }

    private Wish read(Input input, SqsQueue queue, long nowMillis) {
        String handle = input.required(HANDLE);
        Receipt receipt = Receipt.read(handle, queue.ref());
        long leftMillis = this == DELETE ? SettleLoans.FINISH : 1000L * timeoutSeconds(input, receipt, nowMillis);
        return new Wish(handle, new SettleLoans.Item(receipt.loan(), leftMillis));
    }

    private static int timeoutSeconds(Input input, Receipt receipt, long nowMillis) {
        int seconds = Numbers.within(input, TIMEOUT, 0, Receiving.MAX_VISIBILITY_SECONDS, -1);
        if (seconds < 0) {
            throw AwsException.missing(TIMEOUT);
        }
        long heldSeconds = nowMillis / 1000 - receipt.receivedSeconds();
        if (seconds > 0 && heldSeconds + seconds > Receiving.MAX_VISIBILITY_SECONDS) {
            throw AwsException.invalidValue(
                    TIMEOUT,
                    seconds,
                    "Total VisibilityTimeout for the message is beyond the limit [" + Receiving.MAX_VISIBILITY_SECONDS
                            + " seconds].");
        }
        return seconds;
    }

    private Result outcome(Wish wish, SettleLoans.Fate fate, SqsQueue queue) {
        if (fate == SettleLoans.Fate.LAPSED && queue.isFifo()) {
            throw AwsException.invalidValue(HANDLE, wish.handle(), "The receipt handle has expired.");
        }
        if (fate == SettleLoans.Fate.SETTLED || this == DELETE) {
            return Result.NONE;
        }
        throw fate == SettleLoans.Fate.LAPSED
                ? SqsErrors.prefixed("MessageNotInflight", "The message has been received again since this receipt.")
                : AwsException.invalidValue(
                        HANDLE,
                        wish.handle(),
                        "Message does not exist or is not available for visibility timeout change.");
    }
}
