package io.millrace.protocol.amqp091;

import io.millrace.message.amqp091.FieldReader;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.UUID;

/** Names that the server makes up or tidies. */
final class Names {
    private Names() {}

    /** Nobody can guess it. */
    static String unique(String prefix) {
        UUID random = UUID.randomUUID();
        ByteBuffer bytes = ByteBuffer.allocate(16)
                .putLong(random.getMostSignificantBits())
                .putLong(random.getLeastSignificantBits());
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }

    /** Reads the name of a queue or an exchange. RabbitMQ drops line breaks from those. */
    static String read(FieldReader in) {
        return in.shortString().replace("\n", "").replace("\r", "");
    }
}
