package io.millrace.protocol.amqp091;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.amqp091.FieldWriter;
import org.jspecify.annotations.Nullable;

/**
 * What a client says to open a connection.
 *
 * @param password null to be known by a certificate
 * @param name what the server shows for the connection
 */
public record ClientLogin(
        String virtualHost, String user, @Nullable String password, int heartbeatSeconds, String name) {
    FieldWriter startOk() {
        Fields capabilities = Fields.EMPTY
                .with("authentication_failure_close", Value.of(true))
                .with("basic.nack", Value.of(true))
                .with("connection.blocked", Value.of(true))
                .with("consumer_cancel_notify", Value.of(true))
                .with("publisher_confirms", Value.of(true));
        Fields properties = Fields.EMPTY
                .with("product", Value.of("Millrace"))
                .with("connection_name", Value.of(name))
                .with("capabilities", capabilities);
        return new FieldWriter()
                .table(properties)
                .shortString(password == null ? "EXTERNAL" : "PLAIN")
                .longString((password == null ? "" : "\0" + user + "\0" + password).getBytes(UTF_8))
                .shortString("en_US");
    }

    @Override
    public String toString() {
        return name;
    }
}
