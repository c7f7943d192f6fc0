package io.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A standard SQS queue. A request holds ten messages at most, so a larger batch takes several, one after another. */
final class SqsTarget implements Target {
    /** A body is text, so it starts with its stamp in Base64. */
    static final int MIN_MESSAGE_BYTES = Stamp.BYTES / 3 * 4;

    private static final int REQUEST_MESSAGES = 10;
    private static final int VISIBILITY_SECONDS = 300;
    private static final List<String> COUNTS = List.of(
            "ApproximateNumberOfMessages",
            "ApproximateNumberOfMessagesNotVisible",
            "ApproximateNumberOfMessagesDelayed");

    private final List<SqsEndpoint> endpoints;
    private final QueueName queue;
    private final SqsClient client;
    private final Consumer<String> notices;
    private final Pollers receivers = new Pollers();
    private volatile Consumer<BenchException> onFailure = failure -> {};
    private volatile String queueUrl = "";
    private boolean closed;

    SqsTarget(List<SqsEndpoint> endpoints, QueueName queue, Duration timeout, Consumer<String> notices) {
        this.endpoints = endpoints;
        this.queue = queue;
        this.client = new SqsClient(timeout);
        this.notices = notices;
    }

    @Override
    public synchronized void open(Consumer<BenchException> onFailure) throws InterruptedException {
        this.onFailure = onFailure;
        queueUrl = client.call(endpoint(0), "CreateQueue", client.newRequest().put("QueueName", queue.text()))
                .path("QueueUrl")
                .asText();
        ObjectNode request = newRequest();
        COUNTS.forEach(request.putArray("AttributeNames")::add);
        JsonNode attributes =
                client.call(endpoint(0), "GetQueueAttributes", request).path("Attributes");
        long held = COUNTS.stream()
                .mapToLong(count -> attributes.path(count).asLong())
                .sum();
        if (held > 0) {
            throw new BenchException("queue " + queue + " is in use, with " + held
                    + " messages; name an idle one, or leave out --queue");
        }
    }

    @Override
    public Producer connectSender(int index) {
        return batch -> {
            var refused = new BitSet();
            for (int first = 0; first < batch.size(); first += REQUEST_MESSAGES) {
                ObjectNode request = newRequest();
                ArrayNode entries = request.putArray("Entries");
                for (int i = first; i < Math.min(first + REQUEST_MESSAGES, batch.size()); i++) {
                    entries.addObject().put("Id", Integer.toString(i)).put("MessageBody", toText(batch.get(i)));
                }
                client.call(endpoint(index), "SendMessageBatch", request)
                        .path("Failed")
                        .forEach(failed -> refused.set(failed.path("Id").asInt()));
            }
            return refused;
        };
    }

    @Override
    public void connectReceiver(int index, Predicate<byte[]> accept) {
        receivers.start(() -> receive(endpoint(index + 1), accept), onFailure);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        onFailure.accept(BenchException.stopped());
        receivers.stop();
        try {
            if (queue.temporary() && !queueUrl.isEmpty()) {
                client.call(endpoint(0), "DeleteQueue", newRequest());
            }
        } catch (BenchException e) {
            notices.accept("Could not remove the queue " + queue + ".");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void receive(SqsEndpoint endpoint, Predicate<byte[]> accept) throws InterruptedException {
        ObjectNode receive = newRequest()
                .put("MaxNumberOfMessages", REQUEST_MESSAGES)
                .put("WaitTimeSeconds", 1)
                .put("VisibilityTimeout", VISIBILITY_SECONDS);
        ObjectNode delete = newRequest();
        ArrayNode entries = delete.putArray("Entries");
        for (JsonNode message : client.call(endpoint, "ReceiveMessage", receive).path("Messages")) {
            if (accept.test(fromText(message.path("Body").asText()))) {
                String id = Integer.toString(entries.size());
                entries.addObject()
                        .put("Id", id)
                        .put("ReceiptHandle", message.path("ReceiptHandle").asText());
            }
        }
        if (!entries.isEmpty()) {
            JsonNode failed =
                    client.call(endpoint, "DeleteMessageBatch", delete).path("Failed");
            if (!failed.isEmpty()) {
                throw new BenchException(endpoint + " did not delete a message: "
                        + failed.path(0).path("Code"));
            }
        }
    }

    private static String toText(byte[] body) {
        return Base64.getEncoder().encodeToString(Arrays.copyOf(body, Stamp.BYTES))
                + "x".repeat(body.length - MIN_MESSAGE_BYTES);
    }

    /** Returns no bytes for a text that {@link #toText} did not make. */
    private static byte[] fromText(String text) {
        try {
            byte[] stamp = Base64.getDecoder().decode(text.substring(0, Math.min(text.length(), MIN_MESSAGE_BYTES)));
            return Arrays.copyOf(stamp, text.length());
        } catch (IllegalArgumentException notBase64) {
            return new byte[0];
        }
    }

    private ObjectNode newRequest() {
        return client.newRequest().put("QueueUrl", queueUrl);
    }

    private SqsEndpoint endpoint(int turn) {
        return endpoints.get(turn % endpoints.size());
    }
}
