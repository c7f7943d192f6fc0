package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final String WORK = Route.WORK.queues().get(0);

    private final Violations violations = new Violations(example -> {});
    private final History history = new History(violations);
    private final Source source = history.openSource(1, Route.WORK);
    private final Sink sink = history.openSink(1, WORK);
    private final Sink otherSink = history.openSink(2, WORK);

    @Test
    void anUnconfirmedMessageMayArriveOrNot() {
        consume(sink, source.next(), false);
        source.next();
        consume(sink, confirmed(), false);

        assertThat(history.isDrained()).isTrue();
        assertThat(brokenRules()).isEmpty();
    }

    @Test
    void aConfirmedMessageMustArrive() {
        confirmed();

        assertThat(history.isDrained()).isFalse();
        assertThat(brokenRules()).containsExactly(Rule.LOST);
    }

    @Test
    void aMessageThatWasNeverAcknowledgedMustComeBack() {
        deliver(sink, confirmed(), false);

        assertThat(brokenRules()).containsExactly(Rule.LOST);
    }

    @Test
    void onlyWhatWasSentToAQueueMayComeFromIt() {
        deliver(sink, new MessageId(0, 0), false);
        deliver(sink, new MessageId(9, 0), false);
        deliver(sink, history.openSource(1, Route.BACKLOG).next(), false);

        assertThat(violations.counts()).isEqualTo(Map.of(Rule.INVENTED, 3L));
    }

    @Test
    void aBodyMustBeIntact() {
        byte[] body = source.next().body(100);
        sink.delivered(Arrays.copyOf(body, 5), false);
        body[50] ^= 1;
        sink.delivered(body, false);

        assertThat(violations.counts()).isEqualTo(Map.of(Rule.CORRUPTED, 2L));
    }

    @Test
    void aSecondDeliveryMustBeFlagged() {
        MessageId id = confirmed();
        deliver(sink, id, false);
        consume(otherSink, id, false);

        assertThat(brokenRules()).containsExactly(Rule.STORED_TWICE);
    }

    @Test
    void aMessageMayReturnIfItsAcknowledgementIsInDoubt() {
        MessageId id = confirmed();
        consume(sink, id, false);
        consume(otherSink, id, true);
        otherSink.provedAlive();

        assertThat(brokenRules()).isEmpty();
    }

    @Test
    void noDeliveryFollowsAnAcknowledgementThatTookEffect() {
        MessageId id = confirmed();
        consume(sink, id, false);
        sink.provedAlive();
        deliver(otherSink, id, true);
        otherSink.provedAlive();

        assertThat(brokenRules()).containsExactly(Rule.DELIVERED_AFTER_ACK);
    }

    @Test
    void twoChannelsThatStayOpenNeverBothConsumeAMessage() {
        MessageId id = confirmed();
        consume(sink, id, false);
        consume(otherSink, id, true);
        sink.provedAlive();
        otherSink.provedAlive();

        assertThat(brokenRules()).containsExactly(Rule.DELIVERED_AFTER_ACK);
    }

    @Test
    void aDoomedChannelMayHearOfItsDeliveryLate() {
        MessageId id = confirmed();
        consume(otherSink, id, true);
        otherSink.provedAlive();
        consume(sink, id, false);

        assertThat(brokenRules()).isEmpty();
    }

    @Test
    void anUnconfirmedTransactionReachesBothQueuesOrNeither() {
        MessageId id = history.openSource(1, Route.TRANSACTION).next();
        consume(history.openSink(1, Route.TRANSACTION.queues().get(0)), id, false);

        assertThat(brokenRules()).containsExactly(Rule.TORN);
    }

    @Test
    void firstDeliveriesKeepTheirOrderOnAChannel() {
        MessageId first = confirmed();
        consume(sink, confirmed(), false);
        consume(sink, first, false);

        assertThat(brokenRules()).containsExactly(Rule.OUT_OF_ORDER);
    }

    @Test
    void redeliveriesAndOtherChannelsMayLag() {
        MessageId first = confirmed();
        MessageId second = confirmed();
        consume(sink, confirmed(), false);
        consume(sink, first, true);
        consume(otherSink, second, false);

        assertThat(brokenRules()).isEmpty();
    }

    @Test
    void anIsolatedNodeConfirmsNothingThatWasSentAfterTheCut() {
        history.isolate(1);
        confirmed();
        Source newcomer = history.openSource(1, Route.WORK);
        newcomer.confirmed(newcomer.next().sequence());

        assertThat(violations.counts()).isEqualTo(Map.of(Rule.CONFIRMED_IN_ISOLATION, 2L));
    }

    @Test
    void isolationSparesEarlierMessagesOtherNodesAndLaterConfirms() {
        Source elsewhere = history.openSource(2, Route.WORK);
        MessageId before = source.next();
        history.isolate(1);
        MessageId during = source.next();
        source.confirmed(before.sequence());
        elsewhere.confirmed(elsewhere.next().sequence());
        history.reunite();
        source.confirmed(during.sequence());

        assertThat(violations.counts()).isEmpty();
    }

    private MessageId confirmed() {
        MessageId id = source.next();
        source.confirmed(id.sequence());
        return id;
    }

    private static void deliver(Sink to, MessageId id, boolean redelivered) {
        to.delivered(id.body(40), redelivered);
    }

    private static void consume(Sink by, MessageId id, boolean redelivered) {
        deliver(by, id, redelivered);
        by.acknowledged(id);
    }

    private Set<Rule> brokenRules() {
        history.checkDrained();
        return violations.counts().keySet();
    }
}
