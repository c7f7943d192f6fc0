package io.millrace.protocol.amqp091;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.impl.LongStringHelper;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest extends ClientFixture {
    private static final int MAX_MESSAGE_BYTES = 1 << 20;

    @Override
    String[] settings() {
        return new String[] {"max-message-size=1MiB", "max-transaction-size=100KiB"};
    }

    @Test
    void confirmsAndNacksNameTheirPublishes() throws Exception {
        String open = queue();
        String full = queue(Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        List<String> verdicts = Collections.synchronizedList(new ArrayList<>());
        channel.addConfirmListener(
                (tag, multiple) -> record(verdicts, tag, multiple, "ack"),
                (tag, multiple) -> record(verdicts, tag, multiple, "nack"));
        publish(open, "before confirms");
        channel.confirmSelect();

        publish(open, "1", "2");
        publish(full, "3", "4");
        publish("nowhere", "5");

        assertThat(channel.waitForConfirms()).isFalse();
        assertThat(verdicts).containsExactly("ack", "ack", "ack", "nack", "ack");
        assertThat(drain(full)).containsExactly("3");
    }

    @Test
    void aTransactionTakesEffectOnlyAtItsCommit() throws Exception {
        String from = queue();
        String to = queue();
        Channel observer = connection.createChannel();
        publish(from, "work");
        channel.txSelect();
        channel.basicAck(take(from), false);
        publish(to, "result");
        assertThat(waiting(to)).isZero();

        channel.txCommit();
        channel.close();

        assertThat(observer.messageCount(from)).isZero();
        assertThat(observer.messageCount(to)).isOne();
    }

    @Test
    void aRollbackDropsPublishesAndAcknowledgements() throws Exception {
        String queue = queue();
        publish(queue, "work");
        channel.txSelect();
        channel.basicAck(take(queue), false);
        publish(queue, "result");

        channel.txRollback();
        channel.txCommit();
        channel.basicRecover();

        assertThat(drain(queue)).containsExactly("work");
    }

    @Test
    void aFullQueueRefusesAWholeTransaction() throws Exception {
        String from = queue();
        String open = queue();
        String full = queue(Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        publish(from, "work");

        String refusal = refusal(tx -> {
            tx.txSelect();
            tx.basicAck(tx.basicGet(from, false).getEnvelope().getDeliveryTag(), false);
            for (String queue : List.of(open, full, full)) {
                tx.basicPublish("", queue, null, null);
            }
            tx.txCommit();
        });

        assertThat(refusal).startsWith("406").contains("nothing was committed", full);
        assertThat(List.of(waiting(from), waiting(open), waiting(full))).containsExactly(1L, 0L, 0L);
    }

    @Test
    void aMissingExchangeFailsATransactionAtItsCommit() throws Exception {
        String queue = queue();
        channel.txSelect();
        publish(queue, "a");
        channel.basicPublish("missing", "", null, null);
        assertThat(waiting(queue)).isZero();

        assertThatThrownBy(channel::txCommit).isInstanceOf(IOException.class);

        assertThat(closeReason(channel)).startsWith("404");
        assertThat(connection.createChannel().messageCount(queue)).isZero();
    }

    @Test
    void aTransactionHasASizeLimit() throws Exception {
        channel.txSelect();
        publish("nowhere", "x".repeat(60 << 10), "x".repeat(60 << 10));

        assertThat(closeReason(channel)).endsWith("transaction is larger than configured max size 102400");
    }

    @Test
    void confirmsAndTransactionsExcludeEachOther() throws Exception {
        channel.confirmSelect();
        assertThatThrownBy(channel::txSelect).isInstanceOf(IOException.class);

        assertThat(closeReason(channel)).endsWith("cannot switch from confirm to tx mode");
        assertThat(refusal(Channel::txCommit)).endsWith("channel is not transactional");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4088, 4089, 65_536, 65_537, MAX_MESSAGE_BYTES})
    void aBodyArrivesWholeWhateverTheFrameSize(int size) throws Exception {
        String queue = queue();
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        Inbox inbox = Inbox.on(
                server.connect(factory -> factory.setRequestedFrameMax(4096)).createChannel(), queue);

        channel.basicPublish("", queue, null, body);

        assertThat(inbox.take().getBody()).isEqualTo(body);
    }

    @Test
    void aMessageOverTheLimitClosesOnlyItsChannel() throws Exception {
        assertThat(refusal(other -> other.basicPublish("", "nowhere", null, new byte[MAX_MESSAGE_BYTES + 1])))
                .isEqualTo("406 PRECONDITION_FAILED - message size 1048577 is larger than configured max size 1048576");
        assertThat(waiting(queue())).isZero();
    }

    @Test
    void aUserIdMustBeTheSendersOwn() throws Exception {
        assertThat(refusal(other ->
                        other.basicPublish("", "", properties().userId("bob").build(), null)))
                .endsWith("user_id property set to 'bob' but authenticated user was 'guest'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "-1", "1.5", "315360000001"})
    void aBadExpirationIsRefused(String expiration) throws Exception {
        assertThat(refusal(other -> other.basicPublish(
                        "", "", properties().expiration(expiration).build(), null)))
                .startsWith("406 PRECONDITION_FAILED - invalid expiration '" + expiration + "'");
    }

    /** A second delivery gains a header, so the server has to decode the others and encode them again. */
    @Test
    @SuppressWarnings("JavaUtilDate") // The client's type for a timestamp.
    void everyPropertyAndFieldTypeSurvivesARewrite() throws Exception {
        Map<String, Object> headers = new HashMap<>();
        headers.put("void", null);
        headers.put("boolean", true);
        headers.put("byte", (byte) -1);
        headers.put("short", (short) -2);
        headers.put("int", Integer.MIN_VALUE);
        headers.put("long", Long.MIN_VALUE);
        headers.put("float", -1.5f);
        headers.put("double", Math.PI);
        headers.put("decimal", new BigDecimal("-12.345"));
        headers.put("time", new Date(1_700_000_000_000L));
        headers.put("tëxt", LongStringHelper.asLongString("水車"));
        headers.put("binary text", LongStringHelper.asLongString(new byte[] {-1, 0, -2}));
        headers.put("array", List.of(1, List.of(2L), Map.of("deep", false)));
        headers.put("table", Map.of("empty", Map.of()));
        AMQP.BasicProperties sent = new AMQP.BasicProperties(
                "text/plain",
                "gzip",
                headers,
                2,
                7,
                "correlation",
                "reply",
                "600000",
                "id",
                new Date(5000),
                "type",
                "guest",
                "app",
                "cluster");
        Map<String, Object> withBytes = new HashMap<>(headers);
        withBytes.put("bytes", new byte[] {0, -1});
        String queue = queue(Map.of("x-queue-type", "quorum"));
        publish(queue, sent.builder().headers(withBytes), "body");

        channel.basicReject(take(queue), true);
        GetResponse again = channel.basicGet(queue, true);

        Map<String, Object> received = new HashMap<>(again.getProps().getHeaders());
        assertThat(received.remove("x-delivery-count")).isEqualTo(1L);
        assertThat((byte[]) received.remove("bytes")).containsExactly(0, -1);
        assertThat(again.getProps().builder().headers(received).build()).isEqualTo(sent);
    }

    private static void record(List<String> verdicts, long tag, boolean multiple, String verdict) {
        int count = (int) tag - verdicts.size();
        verdicts.addAll(multiple || count == 1 ? Collections.nCopies(count, verdict) : List.of("out of turn"));
    }
}
