package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.kafka.admin.TopicSetting;
import io.millrace.protocol.kafka.api.KafkaSettings;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port-offset=8                                                              | 127.0.0.1:9100
            bind=::1                                                                   | [::1]:9092
            bind=localhost                                                             | localhost:9092
            bind=192.0.2.7 dev=true                                                    | 192.0.2.7:9092
            bind=0.0.0.0 dev=true kafka.advertised.listeners=plaintext://kafka_1:29092 | kafka_1:29092
            bind=0.0.0.0 dev=true node-id=2 cluster.members=1@a,2@b cluster.secret=0123456789abcdef | b:9092
            """)
    void clientsAreSentToAnAddressThatTheyCanCall(String settings, String advertised) {
        assertThat(options(settings).listeners())
                .extracting(listener -> listener.endpoint(listener.port()))
                .containsExactly(advertised);
    }

    @Test
    void beyondLoopbackKafkaNeedsLeaveToTakeAnonymousClients() {
        String open = "bind=0.0.0.0 admin.user=a admin.password=b kafka.advertised.listeners=PLAINTEXT://kafka:1";

        assertThat(options(open).listeners().get(0).addresses()).allMatch(InetAddress::isAnyLocalAddress);
        assertThat(options(open).frontEnd().allowsAnonymous()).isFalse();
        assertThat(options("kafka.listeners=A://0.0.0.0:1").frontEnd().allowsAnonymous())
                .isFalse();
        assertThat(options(open + " kafka.allow-anonymous=true").frontEnd().allowsAnonymous())
                .isTrue();
    }

    @Test
    void theSettingsOfAUsualComposeFileAreTaken() {
        KafkaOptions options = options("bind=0.0.0.0 dev=true kafka.node.id=1 kafka.process.roles=broker,controller"
                + " kafka.listeners=INNER://:29092,CONTROLLER://kafka:9093,OUTER://0.0.0.0:9092"
                + " kafka.advertised.listeners=INNER://kafka:29092,OUTER://localhost:9092"
                + " kafka.listener.security.protocol.map=CONTROLLER:PLAINTEXT,INNER:PLAINTEXT,OUTER:PLAINTEXT,SSL:SSL"
                + " kafka.controller.listener.names=CONTROLLER kafka.controller.quorum.voters=1@kafka:9093"
                + " kafka.inter.broker.listener.name=INNER kafka.offsets.topic.replication.factor=1");

        assertThat(options.listeners())
                .extracting(listener -> listener.endpoint(listener.port()))
                .containsExactly("kafka:29092", "localhost:9092");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka.listeners=SSL://:9093                                           | SSL, which needs tls.certificate
            kafka.listeners=A://:1 kafka.listener.security.protocol.map=A:SASL_SSL | SASL_SSL, which needs tls.certificate
            kafka.listeners=A://:1,B://:1                                         | different ports
            kafka.listeners=A://:1,a://:2                                         | different names
            kafka.listeners=localhost:9092                                        | NAME://HOST:PORT
            kafka.advertised.listeners=OTHER://a:1                                | which are [PLAINTEXT]
            kafka.advertised.listeners=PLAINTEXT://0.0.0.0:1                      | wildcard
            kafka.advertised.listeners=PLAINTEXT://a/b:1                          | NAME://HOST:PORT
            kafka.advertised.listeners=PLAINTEXT://1.2.3.456:1                    | NAME://HOST:PORT
            kafka.advertised.listeners=PLAINTEXT://a:65536                        | NAME://HOST:PORT
            kafka.log.cleanup.policy=keep                                         | a list of compact and delete
            kafka.log.retention.ms=1d                                             | a whole number from -1 up
            kafka.connections.max.idle.ms=0                                       | from 1 up, or -1
            kafka.virtual-host=other                                              | one of virtual-hosts
            """)
    void aBadSettingIsNamed(String settings, String complaint) {
        assertThatThrownBy(() -> options(settings))
                .isInstanceOf(BadSettingException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void anOverlongHostIsRefused() {
        assertThatThrownBy(() -> options("kafka.advertised.listeners=PLAINTEXT://" + "a".repeat(254) + ":1"))
                .isInstanceOf(BadSettingException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "kafka.log.retention.hours=1000, 3600000000",
        "kafka.log.retention.hours=1 kafka.log.retention.minutes=-1, -1",
        "kafka.log.retention.minutes=1 kafka.log.retention.ms=9000000000, 9000000000"
    })
    void theFinestUnitOfRetentionCounts(String settings, String millis) {
        assertThat(options(settings).streams().defaults()).isEqualTo(Map.of("retention.ms", millis));
    }

    @Test
    void aSettingShowsTheDefaultThatTopicsHave() {
        Map<String, KafkaSettings.Shown> shown = options("dev=false").frontEnd().shown();

        assertThat(TopicSetting.values())
                .filteredOn(config -> shown.containsKey(config.brokerKey()))
                .isNotEmpty()
                .allSatisfy(config ->
                        assertThat(shown.get(config.brokerKey()).value()).isEqualTo(config.defaultValue()));
    }

    @Test
    void sizesStayWithinTheHeap() {
        long heap = Runtime.getRuntime().maxMemory();

        KafkaOptions options = options(
                "kafka.socket.request.max.bytes=2147483647 kafka.max-inflated-size=1GiB kafka.max-partitions=2147483647");

        assertThat((long) options.frontEnd().maxRequestBytes()).isLessThanOrEqualTo(heap / 16);
        assertThat((long) options.frontEnd().maxInflatedBytes()).isLessThanOrEqualTo(heap / 16);
        assertThat(options.streams().maxPartitions()).isEqualTo(heap / 8_192);
    }

    @Test
    void kafkaClientsWorkInAVirtualHostThatExists() {
        assertThat(options("virtual-hosts=a,/").frontEnd().virtualHost()).isEqualTo("/");
        assertThat(options("virtual-hosts=a,b").frontEnd().virtualHost()).isEqualTo("a");
        assertThat(options("virtual-hosts=a,b kafka.virtual-host=b").frontEnd().virtualHost())
                .isEqualTo("b");
    }

    private static KafkaOptions options(String settings) {
        Map<String, String> flags = Arrays.stream(settings.split(" "))
                .map(each -> each.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return ServerOptions.of(new Settings(flags, Map.of(), null)).kafka();
    }
}
