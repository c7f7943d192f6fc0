package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.TestServer;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListenersTest extends KafkaFixture {
    @Override
    protected String[] settings() {
        return new String[] {
            "kafka.allow-anonymous=true",
            "kafka.listeners=PLAINTEXT://:0, named://127.0.0.1:0, ANY://0.0.0.0:0",
            "kafka.advertised.listeners=NAMED://localhost:0"
        };
    }

    @ParameterizedTest
    @CsvSource({"PLAINTEXT, 127.0.0.1", "NAMED, localhost", "ANY, 127.0.0.1"})
    void aClientIsSentToTheAddressOfTheListenerThatItCalled(String listener, String host) throws Exception {
        int port = server.kafkaPort(listener);
        Admin admin = closedLater(Admin.create(config("bootstrap.servers=" + TestServer.HOST + ":" + port)));

        assertThat(admin.describeCluster().nodes().get())
                .extracting(node -> node.host() + ":" + node.port())
                .containsExactly(host + ":" + port);
    }
}
