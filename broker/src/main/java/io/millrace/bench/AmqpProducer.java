package io.millrace.bench;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/** Publishes batches on a channel in confirm mode, and tells which messages of each were nacked. */
final class AmqpProducer implements Target.Producer {
    private final AmqpEndpoint endpoint;
    private final Channel channel;
    private final String queue;
    private final BitSet unanswered = new BitSet();
    private final BitSet nacked = new BitSet();
    private long firstTag;

    private AmqpProducer(AmqpEndpoint endpoint, Channel channel, String queue) {
        this.endpoint = endpoint;
        this.channel = channel;
        this.queue = queue;
    }

    static AmqpProducer on(AmqpEndpoint endpoint, Channel channel, String queue) throws IOException {
        var producer = new AmqpProducer(endpoint, channel, queue);
        channel.addConfirmListener(
                (tag, multiple) -> producer.onAnswer(tag, multiple, true),
                (tag, multiple) -> producer.onAnswer(tag, multiple, false));
        channel.confirmSelect();
        return producer;
    }

    @Override
    public BitSet send(List<byte[]> batch) throws InterruptedException {
        expect(channel.getNextPublishSeqNo(), batch.size());
        try {
            for (byte[] body : batch) {
                channel.basicPublish("", queue, true, MessageProperties.MINIMAL_PERSISTENT_BASIC, body);
            }
        } catch (IOException | ShutdownSignalException e) {
            throw endpoint.failure("cannot send to", e);
        }
        return awaitAnswers();
    }

    private synchronized void expect(long tag, int count) {
        firstTag = tag;
        unanswered.set(0, count);
        nacked.clear();
    }

    private synchronized void onAnswer(long tag, boolean multiple, boolean accepted) {
        long last = tag - firstTag;
        for (int i = unanswered.nextSetBit(0); i >= 0 && i <= last; i = unanswered.nextSetBit(i + 1)) {
            if (multiple || i == last) {
                unanswered.clear(i);
                nacked.set(i, !accepted);
            }
        }
        if (unanswered.isEmpty()) {
            notifyAll();
        }
    }

    private synchronized BitSet awaitAnswers() throws InterruptedException {
        while (!unanswered.isEmpty()) {
            wait();
        }
        return (BitSet) nacked.clone();
    }
}
