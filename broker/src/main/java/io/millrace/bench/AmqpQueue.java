package io.millrace.bench;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The queue that a run uses.
 *
 * @param type null if the user chose none: then a queue that exists is taken as it is
 */
record AmqpQueue(String name, @Nullable Type type, boolean temporary) {
    enum Type {
        QUORUM,
        CLASSIC
    }

    static AmqpQueue of(QueueName name, @Nullable Type type) {
        return new AmqpQueue(name.text(), type, name.temporary());
    }

    void declare(AmqpLink link) throws IOException {
        boolean exists = !temporary && existsIdle(link);
        if (!exists || type != null) {
            String typeName =
                    Objects.requireNonNullElse(type, Type.QUORUM).name().toLowerCase(Locale.ROOT);
            link.newChannel().queueDeclare(name, true, false, false, Map.of("x-queue-type", typeName));
        }
    }

    /** Refuses a queue that is in use, since the receivers would take its messages. */
    private boolean existsIdle(AmqpLink link) throws IOException {
        Channel channel = link.newChannel();
        AMQP.Queue.DeclareOk found;
        try {
            found = channel.queueDeclarePassive(name);
        } catch (IOException e) {
            if (e.getCause() instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close
                    && close.getReplyCode() == AMQP.NOT_FOUND) {
                return false;
            }
            throw e;
        }
        if (found.getMessageCount() > 0 || found.getConsumerCount() > 0) {
            throw new BenchException(
                    "queue '" + name + "' is in use, with " + found.getMessageCount() + " messages and "
                            + found.getConsumerCount() + " consumers; name an idle one, or leave out --queue");
        }
        return true;
    }
}
