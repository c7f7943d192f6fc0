package io.millrace.protocol.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.qpid.protonj2.client.DeliveryState.Type.ACCEPTED;
import static org.apache.qpid.protonj2.client.DeliveryState.Type.REJECTED;
import static org.apache.qpid.protonj2.client.DeliveryState.Type.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import io.millrace.message.amqp10.Sections;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.qpid.protonj2.client.AdvancedMessage;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.DeliveryMode;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.SenderOptions;
import org.apache.qpid.protonj2.client.Session;
import org.apache.qpid.protonj2.client.SessionOptions;
import org.apache.qpid.protonj2.client.Tracker;
import org.apache.qpid.protonj2.client.exceptions.ClientConnectionSecuritySaslException;
import org.apache.qpid.protonj2.client.exceptions.ClientTransactionRolledBackException;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinksTest extends ClientFixture {
    @Test
    void aLoginNeedsItsPasswordAndItsVirtualHost() throws Exception {
        assertThatThrownBy(() -> connect(new ConnectionOptions().user("guest").password("wrong"))
                        .openFuture()
                        .get())
                .hasCauseInstanceOf(ClientConnectionSecuritySaslException.class);
        assertThat(refusal(() -> connect(new ConnectionOptions().virtualHost("vhost:nowhere"))
                        .openSender(name)
                        .openFuture()
                        .get()))
                .startsWith("amqp:not-allowed")
                .contains("nowhere");

        ConnectionOptions withoutSasl = new ConnectionOptions();
        withoutSasl.saslOptions().saslEnabled(false);
        try (Connection plain = connect(withoutSasl)) {
            assertThat(outcome(plain.openSender(name), Message.create("hello"))).isEqualTo(ACCEPTED);
        }
    }

    @Test
    void manyMessagesKeepTheirOrderAcrossRenewalsOfCredit() throws Exception {
        Sender sender = connection.openSender(declare(Map.of()));
        List<Tracker> trackers = new ArrayList<>();
        for (int i = 0; i < 2_500; i++) {
            trackers.add(sender.send(Message.create(i)));
        }
        for (Tracker tracker : trackers) {
            assertThat(tracker.awaitSettlement().remoteState().isAccepted()).isTrue();
        }
        try (Receiver receiver = connection.openReceiver("/queues/" + name, manual().creditWindow(300))) {
            assertThat(bodies(receiver, 2_500))
                    .isEqualTo(IntStream.range(0, 2_500).boxed().toList());
        }
        assertThat(channel.messageCount(name)).isZero();
    }

    @Test
    void aLargeMessageAndItsFooterSurviveARestart() throws Exception {
        byte[] body = new byte[1_000_003];
        new Random(1).nextBytes(body);
        Message<byte[]> sent = Message.create(body)
                .durable(true)
                .messageId(new UUID(1, 2))
                .footer("sum", 7L)
                .annotation("x-a", "b");
        assertThat(outcome(connection.openSender(name), sent)).isEqualTo(ACCEPTED);
        Receiver idle = receiver(name + "-idle");
        server.restart();
        assertThat(refusal(() -> next(idle))).startsWith("amqp:connection:forced");
        connectAgain();

        Message<byte[]> got = next(receiver(name)).message();
        assertThat(got.body()).isEqualTo(body);
        assertThat(List.of(got.messageId(), got.footer("sum"), got.annotation("x-a"), got.durable()))
                .containsExactly(new UUID(1, 2), 7L, "b", true);
    }

    @Test
    void severalBodySectionsComeBackAsTheyWere() throws Exception {
        AdvancedMessage<byte[]> sent = AdvancedMessage.create();
        sent.addBodySection(new Data(new byte[] {1})).addBodySection(new Data(new byte[] {2, 3}));
        outcome(connection.openSender(name), sent);

        assertThat(next(receiver(name)).message().toAdvancedMessage().bodySections())
                .extracting(section -> (Object) section.getValue())
                .containsExactly(new byte[] {1}, new byte[] {2, 3});
    }

    @Test
    void eachOutcomeHasItsEffect() throws Exception {
        String address = declareWithDeadLetters();
        Receiver receiver = receiver(address);
        send(address, "m");

        Delivery delivery = next(receiver);
        assertThat(delivery.message().firstAcquirer()).isTrue();
        delivery.release();
        delivery = next(receiver);
        assertThat(delivery.message().firstAcquirer()).isFalse();
        delivery.modified(false, false);
        delivery = next(receiver);
        assertThat(delivery.message().deliveryCount()).isZero();
        delivery.modified(true, false);
        delivery = next(receiver);
        assertThat(delivery.message().deliveryCount()).isOne();
        delivery.reject("app:bad", "no such order");
        send(address, "undeliverable");
        next(receiver).modified(true, true);

        Receiver dead = receiver(address + ".dead");
        Message<?> letter = next(dead).message();
        assertThat(letter.annotation("x-first-death-reason")).isEqualTo("rejected");
        assertThat(((Object[]) letter.annotation("x-opt-deaths"))[0].toString()).contains("queue=" + name, "count=1");
        assertThat(bodies(dead, 1)).containsExactly("undeliverable");
    }

    @Test
    void unsettledMessagesGoBackWhenTheirLinkEnds() throws Exception {
        send(name, "m");
        try (Receiver first = receiver(name)) {
            next(first);
        }
        assertThat(next(receiver(name)).message().deliveryCount()).isOne();
    }

    @Test
    void settledTransfersNeedNoAnswerEitherWay() throws Exception {
        connection
                .openSender(name, new SenderOptions().deliveryMode(DeliveryMode.AT_MOST_ONCE))
                .send(Message.create("m"));
        try (Receiver receiver = connection.openReceiver(name, manual().deliveryMode(DeliveryMode.AT_MOST_ONCE))) {
            assertThat(next(receiver).remoteSettled()).isTrue();
        }
        assertThat(channel.messageCount(name)).isZero();
    }

    @Test
    void creditLimitsDeliveriesAndADrainUsesItUp() throws Exception {
        send(name, "a", "b", "c");
        Receiver receiver =
                connection.openReceiver(name, manual().creditWindow(0)).addCredit(2);
        assertThat(bodies(receiver, 2)).containsExactly("a", "b");
        assertThat(channel.messageCount(name)).isOne();

        receiver.addCredit(10).drain().get();
        assertThat(bodies(receiver, 1)).containsExactly("c");
        send(name, "d", "e");
        assertThat(channel.messageCount(name)).isEqualTo(2);
        assertThat(bodies(receiver.addCredit(1), 1)).containsExactly("d");
        assertThat(channel.messageCount(name)).isOne();
    }

    @Test
    void aShutSessionWindowHoldsUpNoOtherSession() throws Exception {
        String text = "x".repeat(100_000);
        send(name, Collections.nCopies(8, text).toArray(String[]::new));
        Session narrow = connection.openSession(new SessionOptions().incomingCapacity(200_000));
        Receiver slow = narrow.openReceiver(name, manual().creditWindow(100))
                .openFuture()
                .get();

        send(name + "-other", "through");
        assertThat(bodies(receiver(name + "-other"), 1)).containsExactly("through");
        assertThat(bodies(slow, 8)).containsOnly(text);
    }

    @ParameterizedTest
    @CsvSource({
        "/exchanges/amq.direct/a%2F@, , /exchange/amq.direct/a%2F@",
        "/exchange/amq.direct/@, , /exchanges/amq.direct/@",
        "/exchange/amq.direct, @, /exchange/amq.direct/@",
        "/exchanges/amq.fanout, , /exchange/amq.fanout",
        "/topic/@.eu, , /topic/@.*",
        "/amq/queue/@, , /queue/@",
        "/queues/@, , @",
        "/queue, @, /queue/@"
    })
    void bothFormsOfAddressLeadToTheSamePlaces(String target, @Nullable String subject, String source)
            throws Exception {
        Message<String> message = Message.create("m").subject(subject == null ? null : name);
        try (Receiver receiver = receiver(source.replace("@", name))) {
            assertThat(outcome(connection.openSender(target.replace("@", name)), message))
                    .isEqualTo(ACCEPTED);
            assertThat(bodies(receiver, 1)).containsExactly("m");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/queues/absent, amqp:not-found",
        "/exchanges/absent/k, amqp:not-found",
        "/nonsense/q, amqp:invalid-field",
        "/queues/, amqp:invalid-field"
    })
    void aBadAddressRefusesOnlyItsLink(String address, String condition) throws Exception {
        assertThat(refusal(() -> connection.openSender(address).openFuture().get()))
                .startsWith(condition);
        assertThat(refusal(() -> receiver(address))).startsWith(condition);
        send(name, "the connection goes on");
    }

    @Test
    void theAnonymousRelayRoutesEachMessageByItself() throws Exception {
        String address = declare(Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        Sender relay = connection.openAnonymousSender();

        assertThat(outcome(relay, Message.create("m").to(address))).isEqualTo(ACCEPTED);
        assertThat(outcome(relay, Message.create("full").to(address))).isEqualTo(REJECTED);
        assertThat(outcome(relay, Message.create("m").to("/exchanges/amq.direct/nobody")))
                .isEqualTo(RELEASED);
        assertThat(outcome(relay, Message.create("m").to("/exchanges/absent"))).isEqualTo(REJECTED);
        assertThat(outcome(relay, Message.create("no address"))).isEqualTo(REJECTED);
        assertThat(outcome(relay, Message.create("m").to(name + "-made").userId("other".getBytes(UTF_8))))
                .isEqualTo(REJECTED);
        assertThat(outcome(relay, Message.create("m").to(name + "-made").userId("guest".getBytes(UTF_8))))
                .isEqualTo(ACCEPTED);
        assertThat(next(receiver(address)).message().annotation("x-routing-key"))
                .isEqualTo(name);
    }

    @Test
    void deletingAQueueEndsItsLinks() throws Exception {
        String address = declare(Map.of());
        Receiver receiver = receiver(address);
        Sender sender = connection.openSender(address).openFuture().get();
        channel.queueDelete(name);

        assertThat(refusal(() -> next(receiver))).startsWith("amqp:resource-deleted");
        assertThat(outcome(sender, Message.create("m"))).isEqualTo(RELEASED);
    }

    @Test
    void aDynamicQueueTakesRepliesFromTheOlderProtocolAndEndsWithItsLink() throws Exception {
        Receiver replies = connection.openDynamicReceiver();
        String address = replies.address();
        Message<String> request = Message.create("ping")
                .replyTo(address)
                .subject("ask")
                .property("n", 7)
                .groupId("g")
                .priority((byte) 7);
        outcome(connection.openSender(name), request);

        GetResponse got = channel.basicGet(name, true);
        assertThat(got.getBody()).asString().isEqualTo("ping");
        assertThat(got.getProps().getHeaders()).containsEntry("n", 7).containsKey("x-group-id");
        assertThat(List.of(got.getProps().getType(), got.getProps().getPriority()))
                .containsExactly("ask", 7);
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .correlationId("c")
                .headers(Map.of("n", 8L, "x-tag", "t", "list", List.of(1)))
                .build();
        channel.basicPublish("", got.getProps().getReplyTo(), properties, new byte[] {1});

        Message<byte[]> reply = next(replies).message();
        assertThat(List.of(reply.body(), reply.correlationId(), reply.property("n"), reply.annotation("x-tag")))
                .containsExactly(new byte[] {1}, "c", 8L, "t");
        assertThat(reply.hasProperty("list")).isFalse();
        replies.close();
        assertThat(refusal(() -> connection.openSender(address).openFuture().get()))
                .startsWith("amqp:not-found");
    }

    @Test
    void aTransactionThatCannotBeWholeDoesNothing() throws Exception {
        String full = declare(Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
        send(name + "-in", "m");
        Session session = connection.openSession();
        Receiver receiver = session.openReceiver(name + "-in", manual());
        Sender sender = session.openSender(full);

        session.beginTransaction();
        next(receiver).accept();
        sender.send(Message.create("result")).awaitSettlement();
        assertThatThrownBy(session::commitTransaction)
                .isInstanceOf(ClientTransactionRolledBackException.class)
                .hasMessageContaining("is full");
        assertThat(next(receiver).message().deliveryCount()).isOne();
    }

    @Test
    void aMessageBeyondTheLimitIsRefused() throws Exception {
        Sender sender = connection.openSender(name);
        assertThat(outcome(sender, Message.create(new byte[(4 << 20) + 1]))).isEqualTo(REJECTED);
        assertThat(outcome(sender, Message.create("m").property("large", "x".repeat(Sections.MAX_BYTES))))
                .isEqualTo(REJECTED);
        assertThat(outcome(sender, Message.create(new byte[4 << 20]))).isEqualTo(ACCEPTED);
        assertThat(channel.messageCount(name)).isOne();
    }

    @Test
    void anUnknownFilterIsRefusedByName() {
        var options = manual();
        options.sourceOptions()
                .filters(Map.of("f", new UnknownDescribedType(Symbol.valueOf("example:odd-filter"), "x")));
        assertThat(refusal(() ->
                        connection.openReceiver(name, options).openFuture().get()))
                .isEqualTo("amqp:not-implemented the filter 'example:odd-filter' is not supported");
    }
}
