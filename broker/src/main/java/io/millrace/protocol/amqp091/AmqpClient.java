package io.millrace.protocol.amqp091;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** As much of a client as a link to another broker needs. It passes properties on as bytes, so every header keeps its type. */
public final class AmqpClient extends ClientSocket {
    /** What {@link #inspectQueue} gives if there is none. */
    public static final long ABSENT = -1;

    private static final String CONSUMER_TAG = "link";
    private static final int NOT_FOUND = 404;
    private static final int PASSIVE = 1;
    private static final int DURABLE = 2;
    private static final int NO_WAIT = 16;

    public record Delivery(long tag, String exchange, String key, BasicProperties properties, byte[] body) {}

    public interface Listener {
        void onDelivery(Delivery delivery);

        void onConfirm(long number, boolean andEarlier, boolean accepted);

        void onBlocked(boolean blocked);
    }

    private record Announced(long tag, String exchange, String key) {}

    private final int maxMessageBytes;
    private final Listener listener;
    private @Nullable Announced announced;
    private @Nullable Delivery arriving;
    private int received;
    private long published;
    private boolean isInspecting;
    private boolean wasAbsent;

    public AmqpClient(Channel socket, ClientLogin login, int maxMessageBytes, Listener listener) {
        super(socket, login);
        this.maxMessageBytes = maxMessageBytes;
        this.listener = listener;
    }

    /** Gives the number of its messages. */
    public CompletableFuture<Long> inspectQueue(String name) {
        isInspecting = true;
        wasAbsent = false;
        return call(CHANNEL, Method.QUEUE_DECLARE, declaration(name, PASSIVE, Fields.EMPTY))
                .thenCompose(answer -> {
                    isInspecting = false;
                    return wasAbsent
                            ? openChannel().thenApply(opened -> ABSENT)
                            : CompletableFuture.completedFuture(countIn(answer));
                });
    }

    /** Takes a queue that exists as it is, whatever its arguments. Gives the number of its messages. */
    public CompletableFuture<Long> ensureQueue(String name, Fields arguments) {
        return inspectQueue(name)
                .thenCompose(count -> count != ABSENT
                        ? CompletableFuture.completedFuture(count)
                        : call(CHANNEL, Method.QUEUE_DECLARE, declaration(name, DURABLE, arguments))
                                .thenApply(AmqpClient::countIn));
    }

    /** Without an answer, so that publishes may follow at once. */
    public void declareQueue(String name) {
        out().method(CHANNEL, Method.QUEUE_DECLARE, declaration(name, DURABLE | NO_WAIT, Fields.EMPTY));
    }

    public CompletableFuture<?> deleteQueue(String name) {
        return call(CHANNEL, Method.QUEUE_DELETE, about(name).octet(0));
    }

    public CompletableFuture<?> requireExchange(String name) {
        return call(
                CHANNEL,
                Method.EXCHANGE_DECLARE,
                about(name).shortString("direct").octet(PASSIVE).table(Fields.EMPTY));
    }

    public CompletableFuture<?> bind(String queue, String exchange, String key) {
        return call(
                CHANNEL,
                Method.QUEUE_BIND,
                about(queue).shortString(exchange).shortString(key).octet(0).table(Fields.EMPTY));
    }

    public CompletableFuture<?> unbind(String queue, String exchange, String key) {
        return call(
                CHANNEL,
                Method.QUEUE_UNBIND,
                about(queue).shortString(exchange).shortString(key).table(Fields.EMPTY));
    }

    public CompletableFuture<?> consume(String queue, int prefetch, Fields arguments) {
        return call(
                        CHANNEL,
                        Method.BASIC_QOS,
                        new FieldWriter().uint32(0).uint16(prefetch).octet(0))
                .thenCompose(done -> call(
                        CHANNEL,
                        Method.BASIC_CONSUME,
                        about(queue).shortString(CONSUMER_TAG).octet(0).table(arguments)));
    }

    /** Without an answer. What has been delivered can still be acknowledged. */
    public void cancel() {
        out().method(
                        CHANNEL,
                        Method.BASIC_CANCEL,
                        new FieldWriter().shortString(CONSUMER_TAG).octet(1));
    }

    public void acknowledge(long tag, boolean andEarlier) {
        out().confirm(CHANNEL, Method.BASIC_ACK, tag, andEarlier);
    }

    public CompletableFuture<?> selectConfirms() {
        return call(CHANNEL, Method.CONFIRM_SELECT, new FieldWriter().octet(0));
    }

    /**
     * Returns the number by which it will be confirmed.
     *
     * @param mandatory whether the connection is to end, before the confirm, if no queue takes it
     */
    public long publish(String exchange, String key, boolean mandatory, BasicProperties properties, byte[] body) {
        out().publish(CHANNEL, exchange, key, mandatory, properties.bytes(), body);
        return ++published;
    }

    @Override
    boolean expectsRefusal(int code) {
        wasAbsent = isInspecting && code == NOT_FOUND;
        return wasAbsent;
    }

    @Override
    void onNotice(Method method, FieldReader in) {
        switch (method) {
            case BASIC_DELIVER -> {
                in.shortString();
                long tag = in.int64();
                in.octet();
                announced = new Announced(tag, in.shortString(), in.shortString());
            }
            case BASIC_ACK, BASIC_NACK ->
                listener.onConfirm(in.int64(), Frames.isSet(in.octet(), 0), method == Method.BASIC_ACK);
            case BASIC_RETURN, BASIC_CANCEL -> abort("the queue is gone");
            default -> listener.onBlocked(method == Method.CONNECTION_BLOCKED);
        }
    }

    @Override
    void onContent(int type, ByteBuffer payload) {
        Delivery delivery = arriving;
        if (type == Frames.HEADER && announced != null && delivery == null) {
            delivery = begin(announced, payload);
            announced = null;
        } else if (type == Frames.BODY
                && delivery != null
                && payload.remaining() <= delivery.body().length - received) {
            int length = payload.remaining();
            payload.get(delivery.body(), received, length);
            received += length;
        } else {
            throw new MalformedException("a content frame is out of place");
        }
        arriving = delivery != null && received < delivery.body().length ? delivery : null;
        if (delivery != null && arriving == null) {
            listener.onDelivery(delivery);
        }
    }

    private @Nullable Delivery begin(Announced message, ByteBuffer header) {
        FieldReader in = new FieldReader(header);
        in.uint32();
        long size = in.int64();
        if (size < 0 || size > maxMessageBytes) {
            abort("it has a message of " + Long.toUnsignedString(size)
                    + " bytes, and this server's max-message-size is " + maxMessageBytes);
            return null;
        }
        byte[] properties = new byte[header.remaining()];
        header.get(properties);
        received = 0;
        return new Delivery(
                message.tag(),
                message.exchange(),
                message.key(),
                BasicProperties.parse(properties),
                new byte[(int) size]);
    }

    private static FieldWriter declaration(String queue, int flags, Fields arguments) {
        return about(queue).octet(flags).table(arguments);
    }

    private static FieldWriter about(String name) {
        return new FieldWriter().uint16(0).shortString(name);
    }

    private static long countIn(FieldReader declared) {
        declared.shortString();
        return declared.uint32();
    }
}
