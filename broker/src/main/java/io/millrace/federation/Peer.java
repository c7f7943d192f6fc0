package io.millrace.federation;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.protocol.amqp091.AmqpClient;
import io.millrace.protocol.amqp091.AmqpServer;
import java.util.Objects;

/**
 * A broker that a link is connected to.
 *
 * @param isMillrace whether it knows stamps, and queues on streams
 */
record Peer(AmqpClient client, String name, BrokerUri uri, boolean isMillrace) {
    static Peer of(BrokerUri uri, AmqpClient client) {
        Fields properties = client.serverProperties();
        Value id = properties.get(AmqpServer.CLUSTER_ID);
        return new Peer(
                client,
                Objects.toString(id != null ? id : properties.get("cluster_name"), uri.host() + ":" + uri.port()),
                uri,
                properties.get("capabilities") instanceof Fields all
                        && Value.of(true).equals(all.get(AmqpServer.STAMPS)));
    }

    /** As a message's trail names it. */
    Value place(String thing) {
        return Value.of(name + " " + uri.virtualHost() + " " + thing);
    }
}
