package io.millrace.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import io.millrace.protocol.stomp.StompClient;
import io.millrace.server.TestServer;
import java.util.Map;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.DeliveryState;
import org.apache.qpid.protonj2.client.ReceiverOptions;

/** Messages as AMQP 1.0 and STOMP store them, one with a receiver's note. */
final class FormatExhibit extends Exhibit {
    FormatExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    @Override
    void leave() throws Exception {
        declare("formats", Map.of());
        try (Client client = Client.create();
                Connection connection = client.connect(
                        TestServer.HOST,
                        clients.server.port(),
                        new ConnectionOptions().user("guest").password("guest"))) {
            String address = "/queues/" + named("formats");
            connection
                    .openSender(address)
                    .send(org.apache.qpid.protonj2.client.Message.create("one-zero")
                            .property("colour", "red"))
                    .awaitAccepted();
            var receiver = connection.openReceiver(
                    address, new ReceiverOptions().creditWindow(0).autoAccept(false));
            receiver.addCredit(1)
                    .receive()
                    .disposition(DeliveryState.modified(true, false, Map.of("x-note", "busy")), true);
            receiver.close();
        }
        try (StompClient stomp = StompClient.connect(clients.server.stompPort())) {
            stomp.send("/amq/queue/" + named("formats"), "stomp", "colour:blue");
        }
    }

    @Override
    void check() throws Exception {
        GetResponse first = clients.amqp.basicGet(named("formats"), true);
        assertThat(first.getBody()).asString(UTF_8).isEqualTo("one-zero");
        assertThat(first.getProps().getHeaders().toString()).contains("colour=red", "x-note=busy");
        GetResponse second = clients.amqp.basicGet(named("formats"), true);
        assertThat(second.getBody()).asString(UTF_8).isEqualTo("stomp");
        assertThat(second.getProps().getHeaders().get("colour")).hasToString("blue");
    }
}
