package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.protocol.aws.RawHttp;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeValue;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.SendMessageResponse;

class MessagesTest extends SqsFixture {
    private static final String BATCH_ERROR = "400 AWS.SimpleQueueService.";

    @Test
    void aMessageArrivesAsItWasSent() {
        String url = queue();
        String body = "\"quoted\" \\ <b>&amp;\r\n\tü\uD83D\uDE00";
        Map<String, MessageAttributeValue> attributes = Map.of(
                "text", typed("String.label", "ü"),
                "number", typed("Number", "1.50"),
                "bytes",
                        MessageAttributeValue.builder()
                                .dataType("Binary")
                                .binaryValue(SdkBytes.fromByteArray(new byte[] {0, -1}))
                                .build());
        var trace = MessageSystemAttributeValue.builder()
                .dataType("String")
                .stringValue("Root=1")
                .build();

        SendMessageResponse sent = sqs.sendMessage(request -> request.queueUrl(url)
                .messageBody(body)
                .messageAttributes(attributes)
                .messageSystemAttributesWithStrings(Map.of("AWSTraceHeader", trace)));

        Message message = next(url);
        assertThat(message.messageId()).isEqualTo(sent.messageId());
        assertThat(message.body()).isEqualTo(body);
        assertThat(message.messageAttributes()).isEqualTo(attributes);
        assertThat(message.attributesAsStrings())
                .containsEntry("AWSTraceHeader", "Root=1")
                .containsEntry("ApproximateReceiveCount", "1");
    }

    @ParameterizedTest
    @CsvSource({"a.*, a.b a.c", "a.b, a.b", ".*, a.b a.c z", "*, a.b a.c z", "a, ''"})
    void aReceiverGetsTheAttributesThatItNames(String pattern, String expected) {
        String url = queue();
        MessageAttributeValue value = typed("String", "v");
        sqs.sendMessage(request -> request.queueUrl(url)
                .messageBody("m")
                .messageAttributes(Map.of("a.b", value, "a.c", value, "z", value)));

        Message message = sqs.receiveMessage(request -> request.queueUrl(url).messageAttributeNames(pattern))
                .messages()
                .get(0);

        assertThat(String.join(" ", message.messageAttributes().keySet())).isEqualTo(expected);
        assertThat(message.attributes()).isEmpty();
    }

    @Test
    void theLimitOfSizeCountsAttributesToo() {
        String url = queue();
        String largest = "x".repeat(1 << 20);

        send(url, largest);

        assertThat(refusal(() -> sqs.sendMessage(request -> request.queueUrl(url)
                        .messageBody(largest)
                        .messageAttributes(Map.of("a", typed("String", "v"))))))
                .isEqualTo(INVALID_VALUE);
        assertThat(refusal(() -> sendBatch(url, entry("a", largest), entry("b", "x"))))
                .isEqualTo(BATCH_ERROR + "BatchRequestTooLong");
        assertThat(bodies(url)).containsExactly(largest);
    }

    @Test
    void aBadEntryFailsAloneAndABadBatchWhole() {
        String url = queue();

        SendMessageBatchResponse answer = sendBatch(url, entry("a", "first"), entry("b", "\0"), entry("c", "last"));

        assertThat(answer.failed())
                .extracting(BatchResultErrorEntry::id, BatchResultErrorEntry::code, BatchResultErrorEntry::senderFault)
                .containsExactly(tuple("b", "InvalidMessageContents", true));
        assertThat(refusal(() -> sendBatch(url))).isEqualTo(BATCH_ERROR + "EmptyBatchRequest");
        assertThat(refusal(() -> sendBatch(url, entry("a", "1"), entry("a", "2"))))
                .isEqualTo(BATCH_ERROR + "BatchEntryIdsNotDistinct");
        assertThat(refusal(() -> sendBatch(url, entry("a:", "1")))).isEqualTo(BATCH_ERROR + "InvalidBatchEntryId");
        assertThat(refusal(() -> sendBatch(
                        url,
                        IntStream.range(0, 11)
                                .mapToObj(i -> entry("e" + i, "m"))
                                .toArray(SendMessageBatchRequestEntry[]::new))))
                .isEqualTo(BATCH_ERROR + "TooManyEntriesInBatchRequest");
        assertThat(bodies(url)).containsExactly("first", "last");
    }

    @Test
    void handlesAreSettledInBatches() {
        String url = queue();
        send(url, "deleted", "returned", "kept");
        List<Message> messages = receive(url, 10, 0);

        var deletion = sqs.deleteMessageBatch(request -> request.queueUrl(url)
                .entries(
                        DeleteMessageBatchRequestEntry.builder()
                                .id("good")
                                .receiptHandle(messages.get(0).receiptHandle())
                                .build(),
                        DeleteMessageBatchRequestEntry.builder()
                                .id("forged")
                                .receiptHandle("AQEB")
                                .build()));
        var change = sqs.changeMessageVisibilityBatch(request ->
                request.queueUrl(url).entries(returning("gone", messages.get(0)), returning("good", messages.get(1))));

        assertThat(deletion.failed()).extracting(BatchResultErrorEntry::code).containsExactly("ReceiptHandleIsInvalid");
        assertThat(change.failed()).extracting(BatchResultErrorEntry::id).containsExactly("gone");
        assertThat(counts(url)).containsExactly(1, 1, 0);
        assertThat(bodies(url)).containsExactly("returned");
    }

    @Test
    void aLongPollGetsAMessageWhoseVisibilityTimeOutHasRunOut() {
        String url = queue("VisibilityTimeout=1");
        send(url, "m");
        Message first = next(url);

        Message second = next(url);

        assertThat(second.attributesAsStrings())
                .containsEntry("ApproximateReceiveCount", "2")
                .containsEntry(
                        "ApproximateFirstReceiveTimestamp",
                        first.attributesAsStrings().get("ApproximateFirstReceiveTimestamp"));
    }

    @Test
    void aStaleHandleStillDeletesButChangesNoLaterTimeOut() {
        String url = queue();
        send(url, "m");
        Message stale = next(url);
        hide(url, stale, 0);
        Message current = next(url);

        assertThat(refusal(() -> hide(url, stale, 0))).isEqualTo(BATCH_ERROR + "MessageNotInflight");
        delete(url, stale);
        delete(url, current);

        assertThat(counts(url)).containsExactly(0, 0, 0);
    }

    @Test
    void aHandleThatIsAlteredAnywhereIsRefused() {
        String url = queue();
        send(url, "m");
        byte[] genuine = Base64.getUrlDecoder().decode(next(url).receiptHandle());

        for (int at = 0; at < genuine.length; at++) {
            byte[] altered = genuine.clone();
            altered[at] ^= 1;
            Message forged = Message.builder()
                    .receiptHandle(Base64.getUrlEncoder().encodeToString(altered))
                    .build();
            assertThat(refusal(() -> delete(url, forged))).isEqualTo("404 ReceiptHandleIsInvalid");
        }
        assertThat(counts(url)).containsExactly(0, 1, 0);
    }

    @Test
    void aLongPollWhoseClientHasLeftTakesNothing() throws Exception {
        String url = queue("ReceiveMessageWaitTimeSeconds=20");
        try (RawHttp leaving = new RawHttp(server)) {
            leaving.send(RawHttp.jsonRequest("ReceiveMessage", "{\"QueueUrl\":\"" + url + "\"}"));
            awaitPolls(url, 1);
        }
        awaitPolls(url, 0);

        send(url, "m");

        assertThat(bodies(url)).containsExactly("m");
    }

    @Test
    void aLongPollEndsWithItsQueue() throws Exception {
        String url = queue();
        CompletableFuture<String> poll = CompletableFuture.supplyAsync(() -> refusal(() -> next(url)));
        awaitPolls(url, 1);

        sqs.deleteQueue(request -> request.queueUrl(url));

        assertThat(poll.join()).isEqualTo(NO_QUEUE);
    }

    @Test
    void aGroupComesInOrderAndWaitsForWhatIsOut() {
        String url = fifo();
        sendInGroups(url, "a1", "b1", "a2", "a3");

        List<Message> run = receive(url, 2, 0);

        assertThat(run).extracting(Message::body).containsExactly("a1", "a2");
        assertThat(bodies(url)).containsExactly("b1");
        delete(url, run.get(0));
        assertThat(bodies(url)).isEmpty();
        hide(url, run.get(1), 0);
        assertThat(refusal(() -> delete(url, run.get(1)))).isEqualTo(INVALID_VALUE);
        assertThat(bodies(url)).containsExactly("a2", "a3");
    }

    @Test
    void aRepeatIsAnsweredAsItsOriginalWas() {
        String url = fifo("ContentBasedDeduplication=true");

        SendMessageResponse first = sendInGroup(url, "same", "g");
        SendMessageResponse other = sendInGroup(url, "other", "g");
        SendMessageResponse repeat = sendInGroup(url, "same", "h");

        assertThat(repeat)
                .isEqualTo(repeat.toBuilder()
                        .messageId(first.messageId())
                        .sequenceNumber(first.sequenceNumber())
                        .build());
        assertThat(other.sequenceNumber()).hasSize(20).isGreaterThan(first.sequenceNumber());
        assertThat(bodies(url)).containsExactly("same", "other");
    }

    @Test
    void repeatsCanBeSoughtWithinEachGroup() {
        String url = fifo("ContentBasedDeduplication=true", "DeduplicationScope=messageGroup");

        List.of("g", "h", "g").forEach(group -> sendInGroup(url, "same", group));

        assertThat(counts(url)).containsExactly(2, 0, 0);
    }

    @Test
    void aRepeatedAttemptGetsTheSameMessages() {
        String url = fifo();
        sendInGroups(url, "a1", "a2");
        Function<String, List<String>> attempt = id -> sqs
                .receiveMessage(
                        request -> request.queueUrl(url).maxNumberOfMessages(10).receiveRequestAttemptId(id))
                .messages()
                .stream()
                .map(Message::body)
                .toList();

        assertThat(attempt.apply("one")).containsExactly("a1", "a2");
        assertThat(attempt.apply("two")).isEmpty();
        assertThat(attempt.apply("one")).containsExactly("a1", "a2");
    }

    @Test
    void aDelayedGroupCountsAsDelayedThroughout() {
        String url = fifo("DelaySeconds=900");

        sendInGroups(url, "a1", "a2", "a3");

        assertThat(counts(url)).containsExactly(0, 0, 3);
    }

    private SendMessageResponse sendInGroup(String url, String body, String group) {
        return sqs.sendMessage(
                request -> request.queueUrl(url).messageBody(body).messageGroupId(group));
    }

    private SendMessageBatchResponse sendBatch(String url, SendMessageBatchRequestEntry... entries) {
        return sqs.sendMessageBatch(request -> request.queueUrl(url).entries(entries));
    }

    private static SendMessageBatchRequestEntry entry(String id, String body) {
        return SendMessageBatchRequestEntry.builder().id(id).messageBody(body).build();
    }

    private static ChangeMessageVisibilityBatchRequestEntry returning(String id, Message message) {
        return ChangeMessageVisibilityBatchRequestEntry.builder()
                .id(id)
                .receiptHandle(message.receiptHandle())
                .visibilityTimeout(0)
                .build();
    }
}
