package io.millrace.federation;

import static io.millrace.federation.Numbers.awaitCount;
import static io.millrace.federation.Numbers.declare;
import static io.millrace.federation.Numbers.drain;
import static io.millrace.federation.Numbers.publish;
import static io.millrace.federation.Numbers.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.millrace.faults.LinkProxy;
import io.millrace.server.Commands;
import io.millrace.server.LocalCluster;
import io.millrace.server.TestServer;
import io.millrace.tls.Authority;
import io.millrace.tls.PemFiles;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Links that run on one server, and reach another. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FederationTest {
    private Authority authority;
    private TestServer here;
    private TestServer there;
    private Links links;
    private Channel near;
    private Channel far;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        authority = new Authority(folder, "ca");
        PemFiles own = authority.issue("server");
        here = new TestServer(folder.resolve("here"));
        there = new TestServer(
                folder.resolve("there"),
                "max-message-size=1MiB",
                "tls.certificate=" + own.certificate(),
                "tls.key=" + own.key(),
                "tls.ca=" + authority.file(),
                "tls.client-auth=required");
        links = new Links(here.httpUrl());
        near = here.connect().createChannel();
        far = there.connect().createChannel();
    }

    @AfterAll
    void stop() {
        here.close();
        there.close();
    }

    @Test
    void aMessageKeepsItsPropertiesOverTls() throws Exception {
        PemFiles client = authority.issue("guest");
        declare(near, "whole");
        declare(far, "whole");
        byte[] body = new byte[500_000];
        new Random(1).nextBytes(body);
        Map<String, Object> headers = Map.of("count", (short) 7, "nested", Map.of("flag", true));
        near.basicPublish(
                "",
                "whole",
                new AMQP.BasicProperties.Builder()
                        .messageId("order-17")
                        .priority(3)
                        .headers(headers)
                        .build(),
                body);

        links.put(
                "whole",
                "src-queue",
                "whole",
                "dest-queue",
                "whole",
                "dest-add-forward-headers",
                true,
                "dest-publish-properties",
                Map.of("app_id", "link"),
                "dest-uri",
                "amqps://127.0.0.1:%d?auth_mechanism=external&cacertfile=%s&certfile=%s&keyfile=%s"
                        .formatted(there.amqpTlsPort(), authority.file(), client.certificate(), client.key()));

        GetResponse got = Links.soon().until(() -> far.basicGet("whole", true), Objects::nonNull);
        assertThat(got.getBody()).isEqualTo(body);
        assertThat(got.getProps()).extracting("messageId", "priority", "appId").containsExactly("order-17", 3, "link");
        assertThat(got.getProps().getHeaders())
                .containsAllEntriesOf(headers)
                .containsOnlyKeys("count", "nested", "x-link-trail", "x-shovelled");
    }

    @Test
    void whatWasStoredButNotConfirmedIsNotDoubled() throws Exception {
        declare(near, "push");
        declare(far, "push");
        try (LinkProxy wire = new LinkProxy(0, there.port())) {
            links.put(
                    "push",
                    "src-queue",
                    "push",
                    "dest-uri",
                    Links.uri(wire.port()),
                    "dest-queue",
                    "push",
                    "src-prefetch-count",
                    50);
            links.awaitState("push", "running");
            wire.stallBackward();
            publish(near, "", "push", 0, 200);
            awaitCount(far, "push", 50);

            wire.reset();
            wire.resume();

            awaitCount(far, "push", 200);
            assertThat(drain(far, "push")).isEqualTo(upTo(200));
            remove("push");
        }
    }

    @Test
    void anOutageNeitherSkipsNorRepeatsAStream() throws Exception {
        far.queueDeclare("log", true, false, false, Map.of("x-queue-type", "stream"));
        publish(far, "", "log", -3, 0);
        try (LinkProxy wire = new LinkProxy(0, there.port())) {
            links.put(
                    "log",
                    "src-uri",
                    Links.uri(wire.port()),
                    "src-queue",
                    "log",
                    "src-consumer-args",
                    Map.of("x-stream-offset", "next"),
                    "dest-queue",
                    "log",
                    "src-prefetch-count",
                    10);
            links.awaitState("log", "running");
            wire.stallForward();
            publish(far, "", "log", 0, 20);
            awaitCount(near, "log", 10);

            wire.reset();
            publish(far, "", "log", 20, 30);
            wire.resume();

            awaitCount(near, "log", 30);
            assertThat(drain(near, "log")).isEqualTo(upTo(30));
            assertThat(queuesThere()).contains("link.log.");
            remove("log");
            Links.soon().until(() -> !queuesThere().contains("link.log."));
        }
    }

    @Test
    void aStreamIsLinkedOnlyFromAPlaceAndItsRecordsLoseTheirConditions() throws Exception {
        for (String name : List.of("events", "copy")) {
            near.queueDeclare(name, true, false, false, Map.of("x-queue-type", "stream"));
        }
        publish(near, "", "copy", 0, 1);
        near.basicPublish(
                "",
                "events",
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("x-expected-offset", 0))
                        .build(),
                new byte[1]);

        links.put("events", "src-queue", "events", "dest-queue", "copy");
        assertThat(links.awaitState("events", "terminated").path("reason").asText())
                .contains("needs x-stream-offset in src-consumer-args");

        run("add", "events", "--queue", "events", "--to-queue", "copy", "--stream-offset", "0")
                .succeeded();
        awaitCount(near, "copy", 2);
    }

    @Test
    void aFullDestinationHoldsTheLinkUpAndDoublesNothingInItsOtherQueues() throws Exception {
        declare(near, "fan");
        declare(far, "roomy");
        far.queueDeclare("tight", true, false, false, Map.of("x-max-length", 5, "x-overflow", "reject-publish"));
        far.queueBind("roomy", "amq.fanout", "");
        far.queueBind("tight", "amq.fanout", "");
        publish(near, "", "fan", 0, 8);

        links.put("fan", "src-queue", "fan", "dest-uri", Links.uri(there.port()), "dest-exchange", "amq.fanout");
        awaitCount(far, "tight", 5);
        far.queuePurge("tight");

        awaitCount(far, "tight", 3);
        assertThat(drain(far, "roomy")).isEqualTo(upTo(8));
    }

    @Test
    void exchangesThatFeedEachOtherGetEachMessageOnce() throws Exception {
        for (Channel side : List.of(near, far)) {
            side.exchangeDeclare("news", "topic", true);
            declare(side, "reader");
            side.queueBind("reader", "news", "#");
        }
        run("add", "out", "--exchange", "news", "--to", Links.uri(there.port())).succeeded();
        run("add", "in", "--exchange", "news", "--from", Links.uri(there.port()))
                .succeeded();
        links.awaitState("out", "running");
        links.awaitState("in", "running");

        publish(near, "news", "a.b", 0, 3);
        publish(far, "news", "a.b", 3, 5);

        Links.soon()
                .until(() -> links.status("in").path("looped").asInt() == 3
                        && links.status("out").path("looped").asInt() == 2);
        assertThat(drain(near, "reader")).containsExactlyInAnyOrderElementsOf(upTo(5));
        assertThat(drain(far, "reader")).containsExactlyInAnyOrderElementsOf(upTo(5));

        far.queueDelete("reader");
        remove("in");
        Links.soon()
                .ignoreExceptions()
                .until(() -> there.connect().createChannel().exchangeDelete("news", true) != null);
    }

    @Test
    void aMessageThatGoesRoundQueuesIsSetAside() throws Exception {
        declare(near, "circle", "link.circle.looped");
        publish(near, "", "circle", 0, 2);

        links.put("circle", "src-queue", "circle", "dest-queue", "circle");

        awaitCount(near, "link.circle.looped", 2);
        assertThat(drain(near, "link.circle.looped")).isEqualTo(upTo(2));
    }

    @Test
    void aLinkThatIsSetUpForOnceMovesWhatWaitsAndGoes() throws Exception {
        declare(far, "once");
        publish(far, "", "once", 0, 30);

        run("add", "once", "--from", Links.uri(there.port()), "--queue", "once", "--once")
                .succeeded();

        links.awaitGone("once");
        assertThat(drain(near, "once")).isEqualTo(upTo(30));
        assertThat(far.messageCount("once")).isZero();
    }

    @Test
    void aFailureIsShownWithoutThePassword() throws Exception {
        links.put(
                "wrong",
                "src-queue",
                "wrong",
                "dest-uri",
                "amqp://guest:s3cret@127.0.0.1:" + there.port(),
                "reconnect-delay",
                0);

        assertThat(links.awaitState("wrong", "terminated").toString())
                .contains("the destination", "ACCESS_REFUSED")
                .doesNotContain("s3cret");
        assertThat(run("list").succeeded())
                .contains("terminated", "ACCESS_REFUSED")
                .doesNotContain("s3cret");
        assertThat(links.tryToPut("bad", "src-queue", "q", "dest-uri", "amqp://guest:s3/cret@127.0.0.1")
                        .body())
                .contains("dest-uri must be like")
                .doesNotContain("cret");
    }

    @Test
    void aBrokerThatIsDownIsReportedInPlainWords() throws Exception {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(TestServer.address(), 0));
            int port = notListening.getLocalPort();

            links.put("down", "src-queue", "down", "dest-uri", Links.uri(port), "reconnect-delay", 0);

            assertThat(links.awaitState("down", "terminated").path("reason").asText())
                    .isEqualTo("the destination amqp://127.0.0.1:" + port + ": Connection refused");
        }
    }

    @Test
    void aLinkHasOnlyTheRightsOfWhoeverSetItUp() throws Exception {
        links.send("PUT", "/api/users/maker", "{\"password\":\"maker\",\"tags\":\"policymaker\"}");
        links.send("PUT", "/api/permissions/%2F/maker", "{\"configure\":\".*\",\"write\":\".*\",\"read\":\"^own$\"}");
        Links maker = new Links(here.httpUrl(), "maker:maker");

        maker.put("theft", "src-queue", "private", "dest-queue", "own", "reconnect-delay", 0);

        assertThat(links.awaitState("theft", "terminated").path("reason").asText())
                .contains("read access to queue 'private'", "user 'maker'");
        assertThat(maker.tryToPut(
                                "files",
                                "src-queue",
                                "own",
                                "dest-uri",
                                "amqps://127.0.0.1:" + there.amqpTlsPort() + "?cacertfile=" + authority.file())
                        .statusCode())
                .isEqualTo(401);
        assertThat(maker.tryToPut("guest", "src-queue", "private", "src-uri", "amqp://127.0.0.1:" + here.port())
                        .body())
                .contains("only an administrator may have a shovel log in as guest");

        links.send("DELETE", "/api/users/maker", "");
        run("restart", "theft").succeeded();
        Links.soon()
                .until(() -> links.status("theft")
                        .path("reason")
                        .asText()
                        .contains("'maker', who set the link up, is gone"));
    }

    @Test
    void aMessageThatCannotPassIsTheOnlyOneThatIsTakenAgain() throws Exception {
        near.queueDeclare(
                "large",
                true,
                false,
                false,
                Map.of("x-delivery-limit", 1, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "refused"));
        declare(near, "refused");
        declare(far, "large");
        near.basicPublish("", "large", null, new byte[2 << 20]);
        publish(near, "", "large", 0, 5);

        links.put("large", "src-queue", "large", "dest-uri", Links.uri(there.port()), "dest-queue", "large");

        awaitCount(far, "large", 5);
        assertThat(drain(far, "large")).isEqualTo(upTo(5));
        assertThat(near.messageCount("refused")).isOne();
    }

    @Test
    void aDeletedDestinationQueueLosesNothingAndARestartBringsItBack() throws Exception {
        declare(near, "gone");
        links.put(
                "gone",
                "src-queue",
                "gone",
                "dest-uri",
                Links.uri(there.port()),
                "dest-queue",
                "gone",
                "reconnect-delay",
                0);
        links.awaitState("gone", "running");
        far.queueDelete("gone");
        publish(near, "", "gone", 0, 3);
        assertThat(links.awaitState("gone", "terminated").path("reason").asText())
                .contains("the queue is gone");

        run("restart", "gone").succeeded();

        links.awaitState("gone", "running");
        awaitCount(far, "gone", 3);
        assertThat(drain(far, "gone")).isEqualTo(upTo(3));
    }

    @Test
    void aLinkMovesToAnotherNodeWhenItsOwnStops(@TempDir Path folder) throws Exception {
        declare(far, "pull");
        try (LocalCluster cluster = new LocalCluster(folder);
                LinkProxy wire = new LinkProxy(0, there.port())) {
            Links first = new Links(cluster.node(1).httpUrl());
            first.put(
                    "pull",
                    "src-uri",
                    Links.uri(wire.port()),
                    "src-queue",
                    "pull",
                    "dest-queue",
                    "pull",
                    "src-prefetch-count",
                    50);
            String node = first.awaitState("pull", "running").path("node").asText();
            int runner = node.charAt(node.length() - 1) - '0';
            TestServer other = cluster.node(runner % 3 + 1);
            Channel channel = other.connect().createChannel();
            assertThat(far.consumerCount("pull")).isOne();
            wire.stallForward(); // The acknowledgements are lost.
            publish(far, "", "pull", 0, 200);
            awaitCount(channel, "pull", 50);

            cluster.stop(runner);
            wire.reset();
            wire.resume();

            awaitCount(channel, "pull", 200);
            assertThat(drain(channel, "pull")).isEqualTo(upTo(200));
            assertThat(new Links(other.httpUrl())
                            .awaitState("pull", "running")
                            .path("node")
                            .asText())
                    .isNotEqualTo(node);
        }
    }

    private String queuesThere() {
        return new Links(there.httpUrl()).send("GET", "/api/queues", "").body();
    }

    private void remove(String name) {
        run("remove", name).succeeded();
    }

    private Commands run(Object... arguments) {
        return Commands.run(Stream.of(List.of("link"), List.of(arguments), List.of("--url", here.httpUrl()))
                .flatMap(List::stream)
                .toArray());
    }
}
