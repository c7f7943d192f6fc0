package io.millrace.protocol.aws.sqs;

import io.millrace.codec.Mixer;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.aws.Attribute;
import io.millrace.message.aws.AwsMapping;
import io.millrace.message.aws.AwsProperties;
import io.millrace.message.aws.AwsText;
import io.millrace.protocol.aws.AwsRequest;
import io.millrace.protocol.aws.AwsSettings;
import io.millrace.protocol.aws.Ids;
import io.millrace.protocol.aws.Input;
import io.millrace.protocol.aws.MessageAttributes;
import io.millrace.protocol.aws.Output;
import io.millrace.protocol.aws.Result;
import io.millrace.protocol.aws.Shape;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One ReceiveMessage. */
final class Receiving {
    static final int MAX_VISIBILITY_SECONDS = 43_200;
    static final int MAX_WAIT_SECONDS = 20;

    /** Marks a body that is not the message's own, but its Base64. */
    private static final String BODY_ENCODING = "x-body-encoding";

    private static final int MAX_MESSAGES = 10;
    private static final Shape MESSAGES = Shape.list("Messages", "Message");

    private record Received(Borrow.Loan loan, Message message) {}

    private final AwsSettings settings;
    private final SqsQueue queue;
    private final Selection selection;
    private final Checksums checksums = new Checksums();

    private Receiving(AwsRequest request, SqsQueue queue) {
        this.settings = request.settings();
        this.queue = queue;
        this.selection = Selection.read(request.input());
    }

    static CompletableFuture<Result> receive(AwsRequest request, SqsQueue queue) {
        Input input = request.input();
        Receiving receiving = new Receiving(request, queue);
        String attempt = queue.isFifo() ? Draft.token(input, "ReceiveRequestAttemptId") : null;
        Borrow borrow = new Borrow(
                queue.ref(),
                Numbers.within(input, "MaxNumberOfMessages", 1, MAX_MESSAGES, 1),
                request.caller().link().readBudget(),
                1000L
                        * Numbers.within(
                                input, "VisibilityTimeout", 0, MAX_VISIBILITY_SECONDS, queue.visibilitySeconds()),
                1000L * Numbers.within(input, "WaitTimeSeconds", 0, MAX_WAIT_SECONDS, queue.waitSeconds()),
                attempt == null ? "" : attempt);
        if (borrow.waitMillis() > 0) {
            request.abandonIfClientLeaves();
        }
        List<Message> messages = new ArrayList<>(borrow.maxCount());
        return request.caller()
                .call(borrow, messages)
                .thenApply(result -> receiving.answer(result.loans(), messages, request.nowMillis() / 1000));
    }

    private Result answer(List<Borrow.Loan> loans, List<Message> messages, long nowSeconds) {
        List<Received> all = new ArrayList<>(loans.size());
        for (int i = 0; i < loans.size(); i++) {
            all.add(new Received(loans.get(i), messages.get(i)));
        }

        return out -> {
            if (!all.isEmpty()) {
                out.structures(MESSAGES, all, (received, entry) -> write(received, nowSeconds, entry));
            }
        };
    }

    private void write(Received received, long nowSeconds, Output out) {
        Borrow.Loan loan = received.loan();
        Envelope envelope = received.message().envelope();
        AwsProperties properties = AwsMapping.of(envelope, loan.arrivalMillis(), () -> placeId(loan.id()));
        SortedMap<String, Attribute> attributes = selection.among(properties.attributes());
        byte[] body = ((Body.InMemory) received.message().body()).bytes();
        if (!AwsText.isAllowed(body)) {
            body = Base64.getEncoder().encode(body);
            attributes.put(BODY_ENCODING, Attribute.of(Attribute.STRING, "base64"));
        }
        out.text("MessageId", properties.id().toString())
                .text("ReceiptHandle", new Receipt(loan.id(), nowSeconds).toHandle(queue.ref()))
                .text("MD5OfBody", checksums.ofBody(body))
                .utf8("Body", body);
        Map<String, String> system =
                selection.system().isEmpty() ? Map.of() : systemAttributes(loan, envelope, properties);
        if (!system.isEmpty()) {
            out.textMap(QueueAttributes.SHAPE, system);
        }
        if (!attributes.isEmpty()) {
            out.text("MD5OfMessageAttributes", checksums.ofAttributes(attributes));
            MessageAttributes.write(out, Draft.ATTRIBUTES, attributes);
        }
    }

    private Map<String, String> systemAttributes(Borrow.Loan loan, Envelope envelope, AwsProperties properties) {
        Map<String, String> wanted = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> offer = (name, value) -> {
            if (value != null && selection.wantsSystem(name)) {
                wanted.put(name, value.toString());
            }
        };
        offer.accept("SenderId", settings.account());
        offer.accept("SentTimestamp", properties.sentMillis());
        offer.accept("ApproximateReceiveCount", loan.id().returns() + 1L);
        offer.accept("ApproximateFirstReceiveTimestamp", loan.firstLentMillis());
        offer.accept("MessageGroupId", properties.group());
        offer.accept("MessageDeduplicationId", properties.deduplicationId());
        offer.accept(
                "SequenceNumber",
                queue.isFifo() ? SqsQueue.sequenceNumber(loan.id().offset()) : null);
        offer.accept(AwsMapping.TRACE, properties.trace());
        String source =
                envelope.deaths().isEmpty() ? null : envelope.deaths().get(0).queue();
        if (source != null && !source.equals(queue.ref().name())) {
            offer.accept("DeadLetterQueueSourceArn", settings.arn(Sqs.NAME, source));
        }
        return wanted;
    }

    /** For a message that came without a UUID: the same at every receipt. */
    private UUID placeId(LoanId loan) {
        long ledger = Mixer.mix(queue.ref().uid() + loan.level());
        long high = Mixer.mix(ledger + loan.offset());
        return Ids.of(high, Mixer.mix(high ^ ledger));
    }
}
