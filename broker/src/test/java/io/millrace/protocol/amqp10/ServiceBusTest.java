package io.millrace.protocol.amqp10;

import static io.millrace.protocol.amqp10.Frames.credit;
import static io.millrace.protocol.amqp10.Frames.encode;
import static io.millrace.protocol.amqp10.Frames.sender;
import static io.millrace.protocol.amqp10.Frames.transfer;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The frames that Azure's SDKs send. */
class ServiceBusTest extends ClientFixture {
    private static final int REQUESTS = 8;
    private static final int RESPONSES = 9;
    private static final String SCHEDULED = "x-opt-scheduled-enqueue-time";

    private static final Symbol SESSION_FILTER = Symbol.valueOf(Filters.SESSION);

    private RawClient sdk;
    private int sent;

    private record Got(Transfer transfer, ServiceRequest message) {}

    @BeforeEach
    void connectAsAnSdk() throws IOException {
        sent = 0;
        sdk = new RawClient(
                server,
                Frames.opening(new Open()
                        .setProperties(Map.of(Symbol.valueOf("user-agent"), "azsdk-js-azureservicebus/7.9.5"))));
    }

    @AfterEach
    void disconnect() throws IOException {
        sdk.close();
    }

    @Test
    void aScheduledMessageIsOvertakenAndNeverEarly() throws Exception {
        Sender sender = connection.openSender(name);
        long due = System.currentTimeMillis() + 200;
        outcome(sender, Message.create("tomorrow").annotation(SCHEDULED, Codec.timestamp(due + 86_400_000)));
        outcome(sender, Message.create("soon").annotation(SCHEDULED, Codec.timestamp(due)));

        assertThat(bodies(receiver(name), 1)).containsExactly("soon");
        assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(due);
    }

    @Test
    void scheduledMessagesArePeekedAtAndCancelledByNumber() throws Exception {
        openManagement();
        var later = new MessageAnnotations(
                Map.of(Symbol.valueOf(SCHEDULED), Codec.timestamp(System.currentTimeMillis() + 3_600_000)));
        List<Object> entries = List.of(
                Map.of("message", new Binary(encode(later, new AmqpValue<>("first")))),
                Map.of("message", new Binary(encode(later, new AmqpValue<>("second")))));

        List<Long> numbers =
                ask("schedule-message", Map.of("messages", entries)).items("sequence-numbers", Long.class, 2);
        ask("cancel-scheduled-message", Map.of("sequence-numbers", numbers.subList(0, 1)));

        assertThat(ask("peek-message", Map.of("from-sequence-number", 0L, "message-count", 5))
                        .items("messages", Map.class, 5))
                .extracting(entry -> decode(((Binary) requireNonNull(entry.get("message"))).asByteArray())
                        .body())
                .containsExactly("second");
        assertThat(channel.messageCount(name)).isZero();
    }

    @Test
    void aBatchIsTakenApartAndItsDuplicatesAreDropped() throws Exception {
        declare(Map.of("x-dedup-window", 600_000));
        sdk.attach(sender(0, "amqps://localhost/" + name));
        sdk.send(
                transfer(0, 0).setMessageFormat((int) ServiceBus.BATCH_FORMAT),
                batched("1", "a"),
                batched("1", "again"),
                batched("2", "b"));

        assertThat(sdk.await(Disposition.class).getState()).isInstanceOf(Accepted.class);
        assertThat(bodies(receiver(name), 2)).containsExactly("a", "b");
    }

    @Test
    void aBatchForADeletedQueueIsNotAccepted() throws Exception {
        sdk.attach(sender(0, name));
        channel.queueDelete(name);
        sdk.send(transfer(0, 0).setMessageFormat((int) ServiceBus.BATCH_FORMAT), batched("1", "a"), batched("2", "b"));

        assertThat(sdk.await(Disposition.class).getState()).isInstanceOf(Released.class);
    }

    @Test
    void aTopicAcceptsWhatNoSubscriptionWants() throws Exception {
        sdk.attach(sender(0, "/exchanges/amq.direct/" + name));
        sdk.send(transfer(0, 0), new AmqpValue<>("m"));

        assertThat(sdk.await(Disposition.class).getState()).isInstanceOf(Accepted.class);
    }

    @Test
    void dotNetsMechanismIsAnAnonymousLogin() throws Exception {
        Symbol mechanism = Symbol.valueOf("MSSBCBS");
        try (RawClient client = new RawClient(server, Frames.SASL_HEADER)) {
            assertThat(client.await(SaslMechanisms.class).getSaslServerMechanisms())
                    .contains(mechanism);
            client.write(
                    Frames.around(FrameReader.SASL_FRAME, Codec.encodeSasl(new SaslInit().setMechanism(mechanism))));
            assertThat(client.await(SaslOutcome.class).getCode()).isEqualTo(SaslCode.OK);
        }
    }

    @Test
    void gosDescribedSessionFilterIsAnsweredInKind() throws Exception {
        outcome(connection.openSender(name), Message.create("m").groupId("a"));
        Object any = new UnknownDescribedType(UnsignedLong.valueOf(0x13_7000_000CL), null);
        Attach answer =
                sdk.attach(Frames.receiver(0, new Source().setAddress(name).setFilter(Map.of(SESSION_FILTER, any))));

        assertThat(answer.getSource().getFilter().get(SESSION_FILTER))
                .isInstanceOfSatisfying(
                        DescribedType.class,
                        filter -> assertThat(filter.getDescribed()).isEqualTo("a"));
    }

    @Test
    void aRequestIsSettledAlsoIfItsResponseCannotLeave() throws Exception {
        sdk.attach(sender(REQUESTS, Tokens.ADDRESS));
        sdk.attach(Frames.receiver(RESPONSES, new Source().setAddress(Tokens.ADDRESS)));
        sdk.send(transfer(REQUESTS, 0), new AmqpValue<>("token"));
        sdk.send(new Detach().setHandle(RESPONSES));

        assertThat(sdk.await(Disposition.class).getState()).isInstanceOf(Accepted.class);
    }

    @Test
    void aSessionHasOneReceiverWhoGetsItInOrder() throws Exception {
        Sender sender = connection.openSender(name);
        for (String text : List.of("a1", "b1", "a2")) {
            outcome(sender, Message.create(text).groupId(text.substring(0, 1)));
        }
        sdk.attach(sessionReceiver(0, "a"));
        sdk.send(credit(0, 5));
        assertThat(List.of(take(), take()))
                .extracting(got -> got.message().body())
                .containsExactly("a1", "a2");

        sdk.attach(sessionReceiver(1, "a"));
        assertThat(sdk.await(Detach.class).getError().getCondition()).hasToString(Condition.GROUP_LOCKED.symbol);
        assertThat(sdk.attach(sessionReceiver(2, null)).getSource().getFilter()).containsEntry(SESSION_FILTER, "b");
    }

    @Test
    void aLockedMessageIsRenewedAbandonedAndDeadLettered() throws Exception {
        send(declareWithDeadLetters(), "m");
        openManagement();
        sdk.attach(Frames.receiver(0, new Source().setAddress(name)));
        sdk.send(credit(0, 2));

        Got first = take();
        assertThat(first.message().properties().getMessageId()).isEqualTo("1");
        Map<String, Object> renewal = Map.of("lock-tokens", new UUID[] {lockToken(first)});
        assertThat(ask("renew-lock", renewal).applicationProperties()).containsEntry("statusCode", 200);
        assertThat(settle(first, new Modified())).isInstanceOf(Modified.class);
        Got second = take();
        assertThat(ask("renew-lock", renewal).applicationProperties()).containsEntry("statusCode", 410);
        settle(
                second,
                new Rejected(new ErrorCondition(
                        ServiceBus.DEAD_LETTER, "", Map.of(Symbol.valueOf("DeadLetterReason"), "bad"))));

        assertThat(next(receiver(name + ".dead")).message().property("DeadLetterReason"))
                .isEqualTo("bad");
    }

    @Test
    void aLockThatRunsOutFreesItsMessageAndCannotCompleteIt() throws Exception {
        send(declare(Map.of("x-consumer-timeout", 100)), "m");
        sdk.attach(Frames.receiver(0, new Source().setAddress(name)));
        sdk.send(credit(0, 1));
        Got late = take();

        assertThat(next(receiver(name)).message().deliveryCount()).isOne();
        assertThat(settle(late, Accepted.getInstance())).asString().contains(Condition.LOCK_LOST.symbol);
    }

    @Test
    void anOperationThatIsMissingIsRefusedByName() throws Exception {
        openManagement();
        assertThat(ask("set-session-state", Map.of()).applicationProperties())
                .containsEntry("statusCode", 501)
                .containsEntry("statusDescription", "the operation 'com.microsoft:set-session-state' is not supported");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"me", "link-" + RESPONSES})
    void aTokensAnswerGoesToTheLinkThatIsNamedByItsTargetOrItself(@Nullable String replyTo) throws Exception {
        sdk.attach(sender(REQUESTS, Tokens.ADDRESS));
        sdk.attach(Frames.receiver(RESPONSES, new Source().setAddress(Tokens.ADDRESS)));
        sdk.send(credit(RESPONSES, 1));
        sdk.send(transfer(REQUESTS, 0), new Properties().setReplyTo(replyTo), new AmqpValue<>("token"));

        assertThat(take().message().applicationProperties()).containsEntry("status-code", 202);
    }

    private void openManagement() throws IOException {
        sdk.attach(sender(REQUESTS, name + "/$management"));
        sdk.attach(Frames.receiver(RESPONSES, new Source().setAddress(name + "/$management")));
        sdk.send(credit(RESPONSES, 100));
    }

    private ServiceRequest ask(String operation, Map<String, Object> body) throws IOException {
        sdk.send(
                transfer(REQUESTS, sent++).setSettled(true),
                new Properties().setReplyTo("me"),
                new ApplicationProperties(Map.of("operation", "com.microsoft:" + operation)),
                new AmqpValue<>(body));
        return take().message();
    }

    private Got take() throws IOException {
        Frames.Received frame = sdk.awaitFrame(Transfer.class);
        return new Got((Transfer) requireNonNull(frame.performative()), decode(frame.payload()));
    }

    private DeliveryState settle(Got got, DeliveryState outcome) throws IOException {
        sdk.send(Frames.outcome(got.transfer().getDeliveryId(), outcome));
        return sdk.await(Disposition.class).getState();
    }

    private Attach sessionReceiver(int handle, @Nullable String session) {
        return Frames.receiver(
                handle, new Source().setAddress(name).setFilter(Collections.singletonMap(SESSION_FILTER, session)));
    }

    /** The SDKs read a tag as .NET reads a GUID, whose first three fields are little-endian. */
    private static UUID lockToken(Got got) {
        ByteBuffer tag = ByteBuffer.wrap(got.transfer().getDeliveryTag().tagBytes());
        ByteBuffer swapped = ByteBuffer.allocate(8)
                .putInt(Integer.reverseBytes(tag.getInt()))
                .putShort(Short.reverseBytes(tag.getShort()))
                .putShort(Short.reverseBytes(tag.getShort()));
        return new UUID(swapped.getLong(0), tag.getLong());
    }

    private static Data batched(String id, String text) {
        return new Data(encode(new Properties().setMessageId(id), new AmqpValue<>(text)));
    }

    private static ServiceRequest decode(byte[] message) {
        return ServiceRequest.of(new Codec().readSections(message, 0));
    }
}
