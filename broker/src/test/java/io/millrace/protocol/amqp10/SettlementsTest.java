package io.millrace.protocol.amqp10;

import static io.millrace.protocol.amqp10.Frames.concat;
import static io.millrace.protocol.amqp10.Frames.credit;
import static io.millrace.protocol.amqp10.Frames.frame;
import static io.millrace.protocol.amqp10.Frames.sender;
import static io.millrace.protocol.amqp10.Frames.transfer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Outcomes, credit and transactions, in orders of frames that client libraries send only by chance. */
class SettlementsTest extends ClientFixture {
    private static final AmqpValue<String> BODY = new AmqpValue<>("m");
    private static final int CONTROLLER = 9;

    private RawClient raw;
    private int sent;

    @Override
    String maxMessageSize() {
        return "16MiB";
    }

    @BeforeEach
    void open() throws IOException {
        sent = 0;
        raw = new RawClient(server, Frames.opening(new Open()));
    }

    @AfterEach
    void close() throws IOException {
        raw.close();
    }

    @Test
    void aRejectedMessageFailsItsTransaction() throws Exception {
        raw.attach(sender(0, name));
        Binary id = beginTransaction();
        outcomeOf(transfer(0, sent).setState(within(id)), BODY);

        assertThat(outcomeOf(transfer(0, sent).setState(within(id)), BODY, new Header()))
                .isInstanceOf(Rejected.class);
        assertThat(discharge(id, false)).asString().contains("rollback", "out of order");
        assertThat(channel.messageCount(name)).isZero();
    }

    @Test
    void aMessageOnALinkThatHasEndedFailsItsTransaction() throws Exception {
        raw.attach(sender(0, name));
        channel.queueDelete(name);
        outcomeOf(transfer(0, sent), BODY);
        raw.await(Detach.class);
        Binary id = beginTransaction();
        raw.send(transfer(0, sent++).setState(within(id)), BODY);

        assertThat(discharge(id, false)).asString().contains("rollback", "there is no queue");
    }

    @Test
    void anOutcomeOnALinkThatHasEndedFailsItsTransaction() throws Exception {
        send(name, "small", "x".repeat(2_000));
        raw.attach(receiver().setMaxMessageSize(1_000));
        raw.send(credit(0, 2));
        raw.await(Detach.class);
        Binary id = beginTransaction();
        raw.send(Frames.outcome(0, within(id)));

        assertThat(discharge(id, false)).asString().contains("rollback");
        assertThat(channel.messageCount(name)).isEqualTo(2);
    }

    @Test
    void aDeliveryThatIsSettledAfterItsOutcomeComesBackWithTheRollback() throws Exception {
        send(name, "m");
        raw.attach(receiver());
        raw.send(credit(0, 2));
        raw.await(Transfer.class);
        Binary id = beginTransaction();
        raw.send(Frames.outcome(0, within(id)));
        raw.send(Frames.outcome(0, within(id)).setSettled(true));
        discharge(id, true);

        assertThat(raw.await(Transfer.class).getDeliveryId()).isOne();
    }

    @Test
    void aLongRangeIsConfirmedOnceAndInOrder() throws Exception {
        int count = 900;
        publish(count, 1);
        raw.attach(receiver());
        raw.send(credit(0, count));
        awaitTransfers(count);
        raw.send(Frames.outcome(0, Accepted.getInstance()).setLast(Integer.MAX_VALUE));

        for (int id = 0; id < count; id++) {
            Disposition confirmation = raw.await(Disposition.class);
            assertThat(confirmation.getFirst()).isEqualTo(id);
            assertThat(confirmation.getState()).isInstanceOf(Accepted.class);
        }
    }

    @Test
    void aWindowCanBeOpenedWhileManyAnswersWaitBehindIt() throws Exception {
        int count = 300;
        publish(count, 1);
        publish(1, 10 << 20);
        raw.attach(receiver());
        raw.send(credit(0, count + 1).setIncomingWindow(count + 1));
        awaitTransfers(count + 1);

        raw.send(Frames.outcome(0, Accepted.getInstance()).setLast(count - 1));
        raw.send(credit(0, count + 1));

        assertThat(raw.await(Disposition.class).getState()).isInstanceOf(Accepted.class);
    }

    @Test
    void aBrowserThatSelectsGoesOnWhereItsCreditEnded() throws Exception {
        send(name, "a", "b", "c");
        Object all = new UnknownDescribedType(Symbol.valueOf("apache.org:selector-filter:string"), "n IS NULL");
        raw.attach(Frames.receiver(
                0,
                new Source()
                        .setAddress(name)
                        .setDistributionMode(Symbol.valueOf("copy"))
                        .setFilter(Map.of(Symbol.valueOf("f"), all))));

        for (int i = 0; i < 3; i++) {
            raw.send(credit(0, i + 1));
            assertThat(raw.awaitFrame(Transfer.class).payload()).endsWith((byte) ('a' + i));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MAX_VALUE, -1})
    void numbersWrapAround(int last) throws Exception {
        Begin begin = new Begin().setNextOutgoingId(last).setIncomingWindow(10).setOutgoingWindow(10);
        try (RawClient client =
                new RawClient(server, concat(Frames.HEADER, frame(new Open().setContainerId("raw")), frame(begin)))) {
            client.attach(sender(0, name).setInitialDeliveryCount(last));
            for (int id : new int[] {last, last + 1}) {
                client.send(transfer(0, id), BODY);
                assertThat(client.await(Disposition.class).getFirst()).isEqualTo(Integer.toUnsignedLong(id));
            }
            client.send(credit(0, 0).setEcho(true));

            assertThat(client.await(Flow.class))
                    .extracting(Flow::getDeliveryCount, Flow::getNextIncomingId)
                    .containsOnly(Integer.toUnsignedLong(last + 2));
        }
    }

    @Test
    void aClientThatEndsItsOutputAfterItsCloseGetsOurs() throws Exception {
        raw.attach(sender(0, name));
        raw.write(concat(frame(transfer(0, 0).setSettled(true), BODY), frame(new Close())));
        raw.endOutput();

        assertThat(raw.await(Close.class).getError()).isNull();
        assertThat(channel.messageCount(name)).isOne();
    }

    private Attach receiver() {
        return Frames.receiver(0, new Source().setAddress(name));
    }

    private void publish(int count, int bytes) throws Exception {
        declare(Map.of());
        for (int i = 0; i < count; i++) {
            channel.basicPublish("", name, null, new byte[bytes]);
        }
    }

    private void awaitTransfers(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            raw.await(Transfer.class);
        }
    }

    private Binary beginTransaction() throws IOException {
        raw.attach(sender(CONTROLLER, null).setCoordinator(new Coordinator()));
        return ((Declared) outcomeOf(transfer(CONTROLLER, sent), new AmqpValue<>(new Declare()))).getTxnId();
    }

    private DeliveryState discharge(Binary id, boolean fails) throws IOException {
        return outcomeOf(
                transfer(CONTROLLER, sent),
                new AmqpValue<>(new Discharge().setTxnId(id).setFail(fails)));
    }

    private DeliveryState outcomeOf(Object... transferAndSections) throws IOException {
        sent++;
        raw.send(transferAndSections);
        return raw.await(Disposition.class).getState();
    }

    private static TransactionalState within(Binary id) {
        return new TransactionalState().setTxnId(id).setOutcome(Accepted.getInstance());
    }
}
