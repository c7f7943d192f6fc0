package io.millrace.faults;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** A standard queue. */
final class SqsLane implements Lane {
    @Override
    public Sender sender(Member node) {
        return new Visit(node);
    }

    @Override
    public Receiver receiver(Member node) {
        return new Visit(node);
    }

    private static final class Visit implements Sender, Receiver {
        private final SqsClient sqs;
        private final String url;

        Visit(Member node) {
            sqs = SqsClient.builder()
                    .endpointOverride(URI.create("http://" + Ports.HOST + ":" + node.awsPort()))
                    .region(Region.US_EAST_1)
                    .credentialsProvider(AnonymousCredentialsProvider.create())
                    .httpClientBuilder(UrlConnectionHttpClient.builder())
                    .build();
            url = sqs.createQueue(request -> request.queueName("soak-sqs")).queueUrl();
        }

        @Override
        public void send(List<String> texts) throws IOException {
            var entries = IntStream.range(0, texts.size())
                    .mapToObj(i -> SendMessageBatchRequestEntry.builder()
                            .id("m" + i)
                            .messageBody(texts.get(i))
                            .build())
                    .toList();
            var failed = sqs.sendMessageBatch(request -> request.queueUrl(url).entries(entries))
                    .failed();
            if (!failed.isEmpty()) {
                throw new IOException(failed.toString());
            }
        }

        @Override
        public void receive(Consumer<String> reader) {
            List<DeleteMessageBatchRequestEntry> read = new ArrayList<>();
            for (Message message : sqs.receiveMessage(request ->
                            request.queueUrl(url).maxNumberOfMessages(10).waitTimeSeconds(1))
                    .messages()) {
                reader.accept(message.body());
                read.add(DeleteMessageBatchRequestEntry.builder()
                        .id("m" + read.size())
                        .receiptHandle(message.receiptHandle())
                        .build());
            }
            if (!read.isEmpty()) {
                sqs.deleteMessageBatch(request -> request.queueUrl(url).entries(read));
            }
        }

        @Override
        public void close() {
            sqs.close();
        }
    }
}
