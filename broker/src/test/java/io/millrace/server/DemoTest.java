package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.demo.Traffic;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class DemoTest extends MessageFixture {
    @Test
    void thePoisonOrderDiesWithItsErrorAndOthersAreFollowedFromWorkerToWorker() throws Exception {
        closedLater(Traffic.start(
                new InetSocketAddress(TestServer.address(), server.port()),
                new InetSocketAddress(TestServer.address(), server.kafkaPort())));

        await().until(() ->
                get(at("orders.dead", "messages")).findValuesAsText("id").contains("order-17"));

        assertThat(run("queue", "causes", "orders.dead").succeeded())
                .containsSubsequence("orders", "delivery_limit", "quantity must be positive");
        await().until(() -> run("trace", "order-3").out().contains("Message payment-3, correlation id order-3"));
    }
}
