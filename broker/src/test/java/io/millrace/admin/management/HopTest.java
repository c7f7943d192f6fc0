package io.millrace.admin.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.http.client.Client;
import com.rabbitmq.http.client.GetAckMode;
import com.rabbitmq.http.client.GetEncoding;
import com.rabbitmq.http.client.domain.BindingInfo;
import com.rabbitmq.http.client.domain.ChannelInfo;
import com.rabbitmq.http.client.domain.ConnectionInfo;
import com.rabbitmq.http.client.domain.ConsumerDetails;
import com.rabbitmq.http.client.domain.Definitions;
import com.rabbitmq.http.client.domain.DeleteQueueParameters;
import com.rabbitmq.http.client.domain.ExchangeInfo;
import com.rabbitmq.http.client.domain.FeatureFlag;
import com.rabbitmq.http.client.domain.InboundMessage;
import com.rabbitmq.http.client.domain.NodeInfo;
import com.rabbitmq.http.client.domain.OutboundMessage;
import com.rabbitmq.http.client.domain.OverviewResponse;
import com.rabbitmq.http.client.domain.Page;
import com.rabbitmq.http.client.domain.PolicyInfo;
import com.rabbitmq.http.client.domain.QueryParameters;
import com.rabbitmq.http.client.domain.QueueInfo;
import com.rabbitmq.http.client.domain.TopicPermissions;
import com.rabbitmq.http.client.domain.UserInfo;
import com.rabbitmq.http.client.domain.UserPermissions;
import com.rabbitmq.http.client.domain.VhostInfo;
import io.millrace.server.TestServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RabbitMQ's Java client for the management API. Each test has a virtual host of its own. */
class HopTest {
    private static TestServer server;
    private static Client hop;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        server = new TestServer(data);
        hop = new Client(URI.create(server.httpUrl() + "/api/").toURL(), "guest", "guest");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theBrokerAsAWhole() {
        hop.setClusterName("north");
        OverviewResponse overview = hop.getOverview();
        assertThat(overview.getClusterName()).isEqualTo("north");
        assertThat(overview.getListeners())
                .anyMatch(each -> each.getProtocol().equals("amqp") && each.getPort() == server.port());
        assertThat(hop.getNodes()).extracting(NodeInfo::getName).containsExactly(overview.getNode());
        assertThat(hop.getNode(overview.getNode()).getMemoryUsed()).isPositive();
        assertThat(hop.whoAmI().getTags()).containsExactly("administrator");

        assertThat(hop.getFeatureFlags()).extracting(FeatureFlag::getName).contains("quorum_queue", "stream_queue");
        assertThat(hop.getDeprecatedFeaturesInUse()).isEmpty();
        hop.enableAllStableFeatureFlags();
        hop.healthCheckClusterAlarms();
        hop.healthCheckLocalAlarms();
        hop.healthCheckVirtualHosts();
        hop.healthCheckNodeIsQuorumCritical();
        hop.healthCheckProtocolListener("amqp");
        hop.healthCheckPortListener(server.port());
        assertThatThrownBy(() -> hop.healthCheckPortListener(1)).hasMessageContaining("503");

        hop.setClusterTags(Map.of("region", "eu"));
        assertThat(hop.getClusterTags()).isEqualTo(Map.of("region", "eu"));
        hop.setGlobalParameter("owner", List.of(1, 2));
        assertThat(hop.getGlobalParameter("owner").getValue()).isEqualTo(List.of(1, 2));
        hop.deleteGlobalParameter("owner");
        assertThat(hop.getGlobalParameter("owner")).isNull();
    }

    @Test
    void usersPermissionsAndLimits() {
        hop.createVhost("team", "Ours", "eu");
        hop.createUser("ada", "secret".toCharArray(), List.of("management"));
        hop.updatePermissions("team", "ada", new UserPermissions("^r", "^w", "^c"));
        hop.updateTopicPermissions("team", "ada", new TopicPermissions("amq.topic", "^r", "^w"));
        hop.limitMaxNumberOfQueues("team", 7);
        hop.limitUserMaxConnections("ada", 3);

        assertThat(hop.getVhost("team").getTags()).containsExactly("eu");
        assertThat(hop.getVhosts()).extracting(VhostInfo::getName).contains("/", "team");
        assertThat(hop.getUser("ada").getTags()).containsExactly("management");
        assertThat(hop.getPermissions("team", "ada").getConfigure()).isEqualTo("^c");
        assertThat(hop.getTopicPermissionsOf("ada"))
                .extracting(TopicPermissions::getExchange)
                .containsExactly("amq.topic");
        assertThat(hop.getVhostLimits("team").getMaxQueues()).isEqualTo(7);
        assertThat(hop.getUserLimits("ada").getMaxConnections()).isEqualTo(3);
        assertThat(hop.getDefinitions().getUsers())
                .extracting(UserInfo::getName)
                .contains("ada");

        hop.deleteUser("ada");
        hop.deleteVhost("team");
        assertThat(hop.getUser("ada")).isNull();
        assertThat(hop.getVhost("team")).isNull();
    }

    @Test
    void routingPoliciesAndMessages() {
        String host = "a/b c";
        hop.createVhost(host);
        hop.declareExchange(host, "events", new ExchangeInfo("topic", true, false));
        hop.declareQueue(host, "orders+", new QueueInfo(true, false, false, Map.of("x-queue-type", "quorum")));
        hop.bindExchange(host, "events", "amq.fanout", "all");
        hop.bindQueue(host, "orders+", "events", "order.*");
        hop.declarePolicy(host, "short", new PolicyInfo("^orders", 1, "queues", Map.of("max-length", 5)));
        hop.declareOperatorPolicy(host, "cap", new PolicyInfo(".*", 0, "queues", Map.of("max-length", 3)));

        OutboundMessage message = new OutboundMessage()
                .payload("café")
                .utf8Encoded()
                .properties(Map.of("message_id", "17", "headers", Map.of("tier", 2)));
        assertThat(hop.publish(host, "amq.fanout", "order.placed", message)).isTrue();
        assertThat(hop.publish(host, "events", "other", message)).isFalse();

        QueueInfo queue = hop.getQueue(host, "orders+");
        assertThat(queue.getType()).isEqualTo("quorum");
        assertThat(queue.getPolicy()).isEqualTo("short");
        assertThat(queue.getMessagesReady()).isOne();
        assertThat(queue.getMessageStats().getBasicPublish()).isOne();
        assertThat(queue.getMemberNodes()).containsExactly(queue.getLeaderNode());
        assertThat(hop.getOperatorPolicies(host))
                .extracting(PolicyInfo::getName)
                .containsExactly("cap");
        assertThat(hop.getQueueBindings(host, "orders+"))
                .extracting(BindingInfo::getSource)
                .containsExactly("", "events");
        assertThat(hop.getExchangeBindingsByDestination(host, "events"))
                .extracting(BindingInfo::getRoutingKey)
                .containsExactly("all");
        Page<ExchangeInfo> page = hop.getExchanges(
                host,
                new QueryParameters()
                        .name("^amq", true)
                        .pagination()
                        .pageSize(2)
                        .query());
        assertThat(page.getItemsAsList()).extracting(ExchangeInfo::getName).containsExactly("amq.direct", "amq.fanout");
        assertThat(page.getPageCount()).isEqualTo(3);
        Definitions definitions = hop.getDefinitions(host);
        assertThat(definitions.getQueues()).extracting(QueueInfo::getName).containsExactly("orders+");
        assertThat(definitions.getBindings()).hasSize(2);

        InboundMessage got = hop.get(host, "orders+", 1, GetAckMode.NACK_REQUEUE_TRUE, GetEncoding.AUTO)
                .get(0);
        assertThat(got.getPayload()).isEqualTo("café");
        assertThat(got.getProperties()).containsEntry("message_id", "17").containsEntry("headers", Map.of("tier", 2));
        assertThatThrownBy(() -> hop.deleteQueue(host, "orders+", new DeleteQueueParameters(true, false)))
                .hasMessageContaining("400");

        hop.purgeQueue(host, "orders+");
        hop.unbindQueue(host, "orders+", "events", "order.*");
        hop.unbindExchange(host, "events", "amq.fanout", "all");
        hop.deletePolicy(host, "short");
        assertThat(hop.getBindings(host)).extracting(BindingInfo::getSource).containsExactly("");
        assertThat(hop.getPolicies(host)).isEmpty();
        hop.deleteQueue(host, "orders+", new DeleteQueueParameters(true, true));
        hop.deleteExchange(host, "events");
        assertThat(hop.getQueues(host)).isEmpty();
        assertThat(hop.getExchange(host, "events")).isNull();
    }

    @Test
    void connectionsChannelsAndConsumers() throws Exception {
        hop.createVhost("live");
        Connection connection = server.connect(factory -> factory.setVirtualHost("live"));
        CompletableFuture<ShutdownSignalException> closed = new CompletableFuture<>();
        connection.addShutdownListener(closed::complete);
        Channel channel = connection.createChannel();
        channel.basicQos(7);
        channel.basicConsume(
                channel.queueDeclare("work", true, false, false, null).getQueue(),
                false,
                "worker",
                new DefaultConsumer(channel));

        ConnectionInfo seen = hop.getConnection(hop.getConnections().get(0).getName());
        assertThat(seen.getChannels()).isOne();
        assertThat(seen.getClientProperties().getPlatform()).isEqualTo("Java");
        assertThat(hop.getConnectionsOfUser("guest")).hasSize(1);
        ChannelInfo itsChannel =
                hop.getChannel(hop.getChannels(seen.getName()).get(0).getName());
        assertThat(itsChannel.getPrefetchCount()).isEqualTo(7);
        assertThat(hop.getConsumers("live"))
                .extracting(
                        ConsumerDetails::getConsumerTag,
                        each -> each.getQueueDetails().getName())
                .containsExactly(tuple("worker", "work"));
        assertThat(hop.getQueue("live", "work").getConsumerDetails()).hasSize(1);

        hop.closeConnection(seen.getName(), "for the night");
        assertThat(closed.get(30, TimeUnit.SECONDS)).hasMessageContaining("for the night");
    }
}
