package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;
import io.millrace.message.Value;

/**
 * What is known of a connection, for people to read.
 *
 * @param protocol such as {@code AMQP 0-9-1}
 * @param peerHost the client's address, or empty
 * @param host the address that it called
 * @param name what the client calls the connection, or empty
 * @param properties what the client says of itself
 * @param facts what the front end says of it, such as {@code auth_mechanism}
 */
public record ClientDetails(
        String protocol,
        String peerHost,
        int peerPort,
        String host,
        int port,
        String name,
        Fields properties,
        Fields facts) {
    public static final ClientDetails NONE = new ClientDetails("", "", 0, "", 0, "", Fields.EMPTY, Fields.EMPTY);

    /** The protocol of a client that lasts for one request. */
    public static final String HTTP = "HTTP";

    public ClientDetails withName(String next) {
        return new ClientDetails(protocol, peerHost, peerPort, host, port, next, properties, facts);
    }

    public ClientDetails withProperties(Fields next) {
        return new ClientDetails(protocol, peerHost, peerPort, host, port, name, next, facts);
    }

    public ClientDetails withFact(String fact, Value value) {
        return new ClientDetails(protocol, peerHost, peerPort, host, port, name, properties, facts.with(fact, value));
    }

    /** The protocol without its version, and the client's address. */
    public String describe() {
        int space = protocol.lastIndexOf(' ');
        boolean hasVersion = space > 0 && space + 1 < protocol.length() && protocol.charAt(space + 1) <= '9';
        String family = hasVersion ? protocol.substring(0, space) : protocol;
        return peerHost.isEmpty()
                ? family
                : family + " " + (peerHost.contains(":") ? "[" + peerHost + "]" : peerHost) + ":" + peerPort;
    }

    public void write(Encoder out) {
        properties.write(out.text(protocol)
                .text(peerHost)
                .number(peerPort)
                .text(host)
                .number(port)
                .text(name));
        facts.write(out);
    }

    public static ClientDetails read(Decoder in) {
        return new ClientDetails(
                in.text(), in.text(), in.count(), in.text(), in.count(), in.text(), Fields.read(in), Fields.read(in));
    }
}
