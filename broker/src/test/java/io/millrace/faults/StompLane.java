package io.millrace.faults;

import io.millrace.protocol.stomp.StompClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A queue, with a receipt for each message sent and an acknowledgement of each one received. */
final class StompLane implements Lane {
    private static final String QUEUE = "/queue/soak-stomp";

    @Override
    public Sender sender(Member node) throws IOException {
        StompClient client = StompClient.connect(node.stompPort());
        return new Sender() {
            @Override
            public void send(List<String> texts) throws IOException {
                for (String text : texts) {
                    client.send(QUEUE, text, "persistent:true");
                }
            }

            @Override
            public void close() throws IOException {
                client.close();
            }
        };
    }

    @Override
    public Receiver receiver(Member node) throws IOException {
        StompClient client = StompClient.connect(node.stompPort());
        client.tell("SUBSCRIBE", "id:soak", "destination:" + QUEUE, "ack:client-individual", "prefetch-count:20");
        return new Receiver() {
            @Override
            public void receive(Consumer<String> reader) throws IOException {
                for (StompClient.Received message : client.messages()) {
                    reader.accept(message.text());
                    client.tell("ACK", "id:" + message.header("ack"));
                }
                Poll.sleep(Duration.ofMillis(50));
            }

            @Override
            public void close() throws IOException {
                client.close();
            }
        };
    }
}
