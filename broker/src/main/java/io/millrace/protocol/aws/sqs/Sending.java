package io.millrace.protocol.aws.sqs;

import io.millrace.engine.command.queue.Enqueue;
import io.millrace.message.Address;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.Result;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** SendMessage and SendMessageBatch. */
final class Sending {
    private static final Batch.Shapes BATCH = Batch.Shapes.of("SendMessageBatch");
    private static final int ID_BYTES = 2 * Long.BYTES;

    private Sending() {}

    static CompletableFuture<Result> sendOne(AwsRequest request, SqsQueue queue) {
        Draft.requireIds(request.input(), queue);
        Draft draft = Draft.read(request.input(), queue, request.nowMillis());
        return request.publish(new Enqueue(List.of(item(queue, draft))))
                .thenApply(result -> outcome(queue, draft, result.placements().get(0), new Checksums()));
    }

    static CompletableFuture<Result> sendBatch(AwsRequest request, SqsQueue queue) {
        Batch batch = new Batch(request.input(), BATCH);
        batch.entries().forEach(entry -> Draft.requireIds(entry.value(), queue));
        long nowMillis = request.nowMillis();
        List<Batch.Item<Draft>> drafts = batch.read(entry -> Draft.read(entry, queue, nowMillis));
        if (drafts.isEmpty()) {
            return batch.allFailed(queue);
        }
        List<Enqueue.Item> items = new ArrayList<>(drafts.size());
        int bytes = 0;
        for (Batch.Item<Draft> draft : drafts) {
            items.add(item(queue, draft.value()));
            bytes += draft.value().size();
        }
        if (bytes > Draft.MAX_BYTES) {
            throw SqsErrors.prefixed(
                    "BatchRequestTooLong",
                    "Batch requests cannot be longer than " + Draft.MAX_BYTES + " bytes. You have sent " + bytes
                            + " bytes.");
        }
        Checksums checksums = new Checksums();
        return request.publish(new Enqueue(items))
                .thenApply(result -> batch.finish(
                        drafts,
                        result.placements(),
                        (draft, placement) -> outcome(queue, draft, placement, checksums)));
    }

    private static Enqueue.Item item(SqsQueue queue, Draft draft) {
        UUID id = draft.properties().id();
        byte[] memo = queue.dropsRepeats()
                ? ByteBuffer.allocate(ID_BYTES)
                        .putLong(id.getMostSignificantBits())
                        .putLong(id.getLeastSignificantBits())
                        .array()
                : Enqueue.NO_MEMO;
        Address address = new Address("", queue.ref().name());
        return new Enqueue.Item(queue.ref(), draft.properties().toMessage(address, draft.delay(), draft.body()), memo);
    }

    private static Result outcome(SqsQueue queue, Draft draft, Enqueue.Placement placement, Checksums checksums) {
        if (placement.fate() == Enqueue.Fate.NO_QUEUE) {
            throw SqsQueue.outdated();
        }
        if (placement.fate() == Enqueue.Fate.FULL) {
            throw SqsErrors.overLimit("The queue is full: it has reached its x-max-length or x-max-length-bytes.");
        }
        return out -> out.text("MessageId", id(draft, placement).toString())
                .text("MD5OfMessageBody", checksums.ofBody(draft.body()))
                .text(
                        "MD5OfMessageAttributes",
                        checksums.ofAttributes(draft.properties().attributes()))
                .text("MD5OfMessageSystemAttributes", checksums.ofAttributes(draft.systemAttributes()))
                .text("SequenceNumber", queue.isFifo() ? SqsQueue.sequenceNumber(placement.offset()) : null);
    }

    /** A repeat is answered with the id of the message that was kept, if that came by SQS too. */
    private static UUID id(Draft draft, Enqueue.Placement placement) {
        if (placement.memo().length != ID_BYTES) {
            return draft.properties().id();
        }
        ByteBuffer memo = ByteBuffer.wrap(placement.memo());
        return new UUID(memo.getLong(), memo.getLong());
    }
}
