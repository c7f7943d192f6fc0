package io.millrace.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import io.millrace.server.Bodies;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Real processes lose a node, and clients must hardly notice. Each test leaves the cluster whole for the next. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FailoverTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<Connection> connections = new ArrayList<>();
    private Cluster cluster;

    @BeforeAll
    void found(@TempDir Path folder) {
        cluster = Cluster.found(folder, 3, Launch.light(), Cluster.Links.PROXIED);
    }

    @AfterEach
    void heal() {
        connections.forEach(connection -> connection.abort(1_000));
        connections.clear();
        cluster.network().heal();
        cluster.startStopped();
        cluster.awaitHealthy();
        assertThat(cluster.complaints()).isEmpty();
    }

    @AfterAll
    void end() {
        cluster.close();
    }

    @Test
    void clientsOfAFollowerOutliveTheLeaderAndGetItsDeliveries() throws Exception {
        Member leader = cluster.leader();
        Channel survivor = open(cluster.follower(), "leader-dies");
        publish(survivor, "leader-dies", "held here", "held by the leader");
        GetResponse held = survivor.basicGet("leader-dies", false);
        assertThat(text(open(leader, "leader-dies").basicGet("leader-dies", false)))
                .isEqualTo("held by the leader");

        leader.kill();
        publish(survivor, "leader-dies", "after");
        survivor.basicAck(held.getEnvelope().getDeliveryTag(), false);

        await().atMost(PATIENCE).until(() -> survivor.messageCount("leader-dies") == 2);
        assertThat(Bodies.drain(survivor, "leader-dies")).containsExactly("held by the leader", "after");
    }

    @Test
    void aLeaderThatIsCutOffConfirmsNothingAndSendsItsClientsAway() throws Exception {
        Member cutOff = cluster.leader();
        Channel stranded = open(cutOff, "cut-off");
        Channel other = open(cluster.follower(), "cut-off");

        cluster.others(cutOff).forEach(member -> cluster.network().cutBothWays(cutOff, member));
        assertThatThrownBy(() -> publish(stranded, "cut-off", "stranded")).hasMessageContaining("CONNECTION_FORCED");
        publish(other, "cut-off", "majority");
        assertThat(cutOff.admin().isLive()).isTrue();
        assertThat(cutOff.admin().isReady()).isFalse();

        long term = cluster.leader().admin().status().orElseThrow().term();
        cluster.network().heal();
        cluster.awaitHealthy();
        assertThat(cutOff.admin().status().orElseThrow().term()).isEqualTo(term);
        assertThat(Bodies.drain(open(cutOff, "cut-off"), "cut-off")).containsExactly("majority");
    }

    @Test
    void aNodeThatIsToldToStopReturnsItsDeliveriesFirst() throws Exception {
        Member leader = cluster.leader();
        Channel other = open(cluster.follower(), "sigterm");
        publish(other, "sigterm", "held");
        open(leader, "sigterm").basicGet("sigterm", false);

        leader.terminate();

        assertThat(Bodies.drain(other, "sigterm")).containsExactly("held");
    }

    @Test
    void anEmptiedOrDamagedNodeTakesWhatItLacksFromTheOthers() throws Exception {
        Member victim = cluster.follower();
        Channel other = open(cluster.leader(), "repair");
        String large = "x".repeat(100_000);
        publish(other, "repair", "small", large);
        victim.terminate();
        victim.damage(new SplittableRandom(1));
        heal();
        victim.kill();
        victim.empty();
        heal();

        cluster.others(victim).get(0).kill();

        assertThat(Bodies.drain(open(victim, "repair"), "repair")).containsExactly("small", large);
    }

    private Channel open(Member member, String queue) throws Exception {
        Connection connection = member.factory().newConnection();
        connections.add(connection);
        Channel channel = connection.createChannel();
        channel.queueDeclare(queue, true, false, false, null);
        channel.confirmSelect();
        return channel;
    }

    private static void publish(Channel channel, String queue, String... bodies) throws Exception {
        for (String body : bodies) {
            channel.basicPublish("", queue, null, body.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie(PATIENCE.toMillis());
    }

    private static String text(GetResponse response) {
        return new String(response.getBody(), UTF_8);
    }
}
