package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import io.millrace.admin.figures.Api;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FiguresTest {
    private static final String ODD = "odd\"} 1\n\\ü";

    private TestServer server;
    private Api api;

    /** Of ten jobs, one is done, one dead, one returned and taken again, and seven wait. */
    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        server = new TestServer(data, "virtual-hosts=/,other");
        api = new Api(server);
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        channel.queueDeclare("dead", true, false, false, null);
        channel.queueDeclare(
                "jobs",
                true,
                false,
                false,
                Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead", "x-target-wait", 250));
        channel.queueDeclare("events", true, false, false, Map.of("x-queue-type", "stream"));
        for (int i = 0; i < 10; i++) {
            channel.basicPublish("", "jobs", null, new byte[3]);
            channel.basicPublish("", "events", null, new byte[3]);
        }
        channel.basicPublish("amq.direct", "nowhere", null, new byte[0]);
        channel.basicAck(channel.basicGet("jobs", false).getEnvelope().getDeliveryTag(), false);
        channel.basicReject(channel.basicGet("jobs", false).getEnvelope().getDeliveryTag(), false);
        channel.basicReject(channel.basicGet("jobs", false).getEnvelope().getDeliveryTag(), true);
        channel.basicGet("jobs", false);
        channel.waitForConfirmsOrDie();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestServer.HOST + ":" + server.kafkaPort()))) {
            for (String group : List.of("billing", ODD)) {
                admin.alterConsumerGroupOffsets(
                                group, Map.of(new TopicPartition("events", 0), new OffsetAndMetadata(4)))
                        .all()
                        .get();
            }
        }
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void aQueueShowsItsDepthAndTimes() throws Exception {
        JsonNode jobs = api.json("/api/queues/%2F/jobs/figures");
        assertThat(Stream.of("/ready", "/unacknowledged", "/bytes", "/wait/samples", "/service/samples")
                        .map(path -> jobs.at(path).asInt()))
                .containsExactly(7, 1, 21, 3, 3);
        assertThat(jobs.get("oldest_millis").isNumber()).isTrue();
        assertThat(jobs.get("utilization").isNull()).isTrue();

        JsonNode advice = api.json("/api/queues/%2F/jobs/advice");
        assertThat(advice.get("verdict").asText()).isEqualTo("thin_data");
        assertThat(advice.get("target_wait_millis").asInt()).isEqualTo(250);
        assertThat(api.json("/api/queues/%2F/dead/advice").get("verdict").asText())
                .isEqualTo("no_consumers");
    }

    @Test
    void queuesAreSummedSortedAndPaged() throws Exception {
        JsonNode all = api.json("/api/figures");
        assertThat(Stream.of("queues", "streams", "ready")
                        .map(name -> all.get(name).asInt()))
                .containsExactly(2, 1, 8);
        assertThat(all.at("/history/points")).hasSize(120);
        assertThat(all.at("/history/points/0/messages").asInt(-1)).isZero();
        assertThat(api.json("/api/queues/%2F/events/history")
                        .at("/points/0/messages")
                        .asInt(-1))
                .isZero();
        assertThat(api.json("/api/figures?vhost=other").get("queues").asInt(-1)).isZero();

        assertThat(api.json("/api/figures/queues?sort=ready").findValuesAsText("name"))
                .containsExactly("jobs", "dead");
        assertThat(api.json("/api/figures/queues?offset=1&limit=1").findValuesAsText("name"))
                .containsExactly("jobs");
        assertThat(api.json("/api/figures/queues?name=ea").get("total").asInt()).isEqualTo(1);
    }

    @Test
    void badRequestsAreRefusedByName() throws Exception {
        assertThat(api.get("/api/figures/queues?sort=colour").body()).contains("sort must be");
        assertThat(api.get("/api/queues/%2F/jobs/advice?wait_millis=0").body()).contains("wait_millis must be");
        assertThat(api.get("/api/groups/%2F/nobody").body()).contains("no group 'nobody'");
        assertThat(api.get("/api/streams?vhost=nowhere").status()).isEqualTo(404);
        assertThat(new Api(server, "guest:wrong").get("/metrics").status()).isEqualTo(401);
    }

    @Test
    void metricsHaveRabbitMqsNamesAndKeepUsersTextInItsLabel() throws Exception {
        assertThat(api.get("/metrics").body().lines())
                .contains(
                        "rabbitmq_global_messages_received_total{vhost=\"/\"} 21",
                        "rabbitmq_global_messages_confirmed_total{vhost=\"/\"} 21",
                        "rabbitmq_global_messages_routed_total{vhost=\"/\"} 20",
                        "rabbitmq_global_messages_unroutable_dropped_total{vhost=\"/\"} 1",
                        "rabbitmq_global_messages_redelivered_total{vhost=\"/\"} 1",
                        "rabbitmq_queue_messages{vhost=\"/\",queue=\"jobs\"} 8",
                        "rabbitmq_queue_messages_acked_total{vhost=\"/\",queue=\"jobs\"} 1",
                        "millrace_queue_dead_lettered_total{vhost=\"/\",queue=\"jobs\"} 1",
                        "millrace_queue_consumers_needed{vhost=\"/\",queue=\"dead\"} 1",
                        "millrace_group_lag{vhost=\"/\",group=\"odd\\\"} 1\\n\\\\ü\",stream=\"events\"} 6")
                .doesNotHaveDuplicates();
        assertThat(api.get("/metrics").body())
                .containsPattern("\nrabbitmq_connections \\d")
                .containsPattern("\nrabbitmq_process_open_fds [1-9]");
        assertThat(api.get("/metrics?queues=1")
                        .body()
                        .lines()
                        .filter(line -> line.startsWith("rabbitmq_queue_messages_ready{")))
                .containsExactly(
                        "rabbitmq_queue_messages_ready{vhost=\"/\",queue=\"dead\"} 1",
                        "rabbitmq_queue_messages_ready{vhost=\"/\",queue=\"\"} 7");
    }

    @Test
    void theAlertRulesNameOnlyMetricsThatExist() throws Exception {
        String metrics = api.get("/metrics").body();
        String rules = Files.readString(Path.of("../dist/conf/alerts.yml"));
        assertThat(Pattern.compile("(millrace|rabbitmq)_\\w+")
                        .matcher(rules)
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(metrics).contains("# TYPE " + name + " "));
    }

    @Test
    void theCommandsPrintTablesAndJson() {
        assertThat(run("figures")).containsPattern("/ +jobs +7 +1 +0 ");
        assertThat(run("figures", "--sort", "oldest", "--limit", "1")).contains("These are 1 of ");
        assertThat(run("queue", "list")).containsPattern("/ +jobs +7 +1 +0 ").containsPattern("/ +events +1 +10 ");
        assertThat(run("queue", "list", "job", "--sort", "ready", "--json"))
                .contains("\"ready\":7", "\"streams\":[]")
                .doesNotContain("\"dead\"");
        assertThat(run("figures", "dead")).containsPattern("service +0 +-");
        assertThat(run("advice", "dead", "--wait", "2s"))
                .startsWith("The queue has no consumers, and holds 1 ready message.");
        assertThat(run("advice", "dead", "--wait", "2s", "--json"))
                .contains("\"target_wait_millis\":2000", "\"consumers_needed\":null");
        assertThat(run("streams")).containsPattern("/ +events +1 +10 ");
        assertThat(run("streams", "events")).containsPattern("\n +0 +0 +10 ");
        assertThat(run("groups").lines()).hasSize(3).anyMatch(line -> line.matches("/ +billing +classic +empty +0 +6"));
        assertThat(run("groups", "billing")).containsPattern("events +0 +4 +10 +6");
    }

    private String run(String... arguments) {
        StringWriter printed = new StringWriter();
        Main.commandLine()
                .setOut(new PrintWriter(printed, true))
                .setErr(new PrintWriter(printed, true))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--url", server.httpUrl()))
                        .toArray(String[]::new));
        return printed.toString();
    }
}
