package io.millrace.protocol.amqp10;

import io.millrace.message.amqp10.Sections;
import java.time.Duration;

/**
 * What the server tells its clients, and the limits that it holds them to.
 *
 * @param heartbeatSeconds how long a client may be silent; 0 for ever
 * @param maxChannels of a connection's sessions, and also of its links
 */
public record Amqp10Settings(
        String product,
        String version,
        int heartbeatSeconds,
        int maxFrameBytes,
        int maxChannels,
        int maxMessageBytes,
        long maxTransactionBytes,
        Duration handshakeTimeout) {

    /** Of a whole message as it is sent. */
    int maxWireBytes() {
        return maxMessageBytes + Sections.MAX_BYTES;
    }
}
