package io.millrace.admin.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.view.ClientView;
import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.SessionInfo;
import java.util.Locale;

/** Connections, channels and consumers as JSON. */
final class ConnectionShapes {
    /** A client whose login has been decoded. */
    record Connection(ClientView client, Connect login) {
        static Connection of(ClientView client) {
            return new Connection(client, client.login());
        }

        String name() {
            ClientDetails details = login.details();
            return details.peerHost().isEmpty()
                    ? (details.protocol() + " #" + client.number()).strip()
                    : address(details.peerHost(), details.peerPort()) + " -> "
                            + address(details.host(), details.port());
        }

        String nameOf(int channel) {
            return name() + " (" + channel + ")";
        }

        private static String address(String host, int port) {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    record Channel(Connection connection, SessionInfo session) {
        String name() {
            return connection.nameOf(session.number());
        }
    }

    private ConnectionShapes() {}

    static ObjectNode connection(Connection connection, int channels) {
        ClientDetails details = connection.login().details();
        ObjectNode json = Shapes.fields(details.facts());
        json.setAll(common(connection, connection.name()));
        json.setAll(peer(connection));
        if (!details.name().isEmpty()) {
            json.put("user_provided_name", details.name());
        }
        return json.put("type", "network")
                .put("protocol", details.protocol())
                .put("host", details.host())
                .put("port", details.port())
                .put("connected_at", connection.client().connectedMillis())
                .put("channels", channels)
                .set("client_properties", Shapes.fields(details.properties()));
    }

    static ObjectNode channel(Channel channel) {
        SessionInfo session = channel.session();
        return common(channel.connection(), channel.name())
                .put("number", session.number())
                .put("prefetch_count", session.prefetch())
                .put("global_prefetch_count", session.sharedPrefetch())
                .put("consumer_count", session.consumers().size())
                .put("messages_unacknowledged", session.unacknowledged())
                .put("confirm", session.confirms())
                .put("messages_unconfirmed", 0) // The engine confirms a publish as it applies it.
                .put("acks_uncommitted", session.uncommitted())
                .set(
                        "connection_details",
                        peer(channel.connection())
                                .put("name", channel.connection().name()));
    }

    static ObjectNode consumer(ConsumerInfo consumer) {
        Connection connection = Connection.of(consumer.client());
        ObjectNode json = Shapes.object()
                .put("consumer_tag", consumer.tag())
                .put("ack_required", consumer.acknowledges())
                .put("exclusive", consumer.exclusive())
                .put("active", consumer.activity() != ConsumerInfo.Activity.WAITING)
                .put("activity_status", consumer.activity().name().toLowerCase(Locale.ROOT))
                .put("prefetch_count", consumer.prefetch())
                .put("consumer_timeout", consumer.timeoutMillis())
                .put("messages_unacknowledged", consumer.unacknowledged());
        json.set(
                "arguments",
                consumer.priority() == 0 ? Shapes.object() : Shapes.object().put("x-priority", consumer.priority()));
        json.putObject("queue")
                .put("name", consumer.queue())
                .put("vhost", connection.login().virtualHost());
        return json.set(
                "channel_details",
                peer(connection)
                        .put("name", connection.nameOf(consumer.session()))
                        .put("number", consumer.session())
                        .put("connection_name", connection.name())
                        .put("node", Shapes.nodeName(consumer.client().node()))
                        .put("user", connection.login().user().name()));
    }

    private static ObjectNode common(Connection connection, String name) {
        return Shapes.object()
                .put("name", name)
                .put("vhost", connection.login().virtualHost())
                .put("user", connection.login().user().name())
                .put("node", Shapes.nodeName(connection.client().node()))
                .put("state", "running");
    }

    private static ObjectNode peer(Connection connection) {
        ClientDetails details = connection.login().details();
        return Shapes.object().put("peer_host", details.peerHost()).put("peer_port", details.peerPort());
    }
}
